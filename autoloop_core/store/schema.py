"""The tables. Facts are the truth, projections are a fold of them, and marks are neither."""

from ..model.errors import AutoloopError

FORMAT = 1
APPLICATION_ID = 0x616C6F70

LASTING = """
create table facts (
    seq integer primary key, at real not null, kind text not null,
    version integer not null, body text not null
);
create trigger facts_are_not_changed before update on facts
    begin select raise(abort, 'the log is append-only'); end;
create trigger facts_are_not_deleted before delete on facts
    begin select raise(abort, 'the log is append-only'); end;
create table marks (name text primary key, value text not null) without rowid;
"""

OWES_FOLLOWUP = "followup is not null and not running and question is null and not held"
HAS_EVENTS = "waiting > 0 and followup is null and not running and question is null and not held"
LIVE = "state not in ('finished', 'archived')"
UNSETTLED = "state = 'active' and (due is null or helping)"
# A wake or a slot waits while helpers are out, so that their results come first.
BOOKED = "due is not null and coalesce(helping, 0) = 0"
HAS_WORK = "(waiting > 0 or followup is not null)"

PROJECTIONS = {
    "config": """(one integer primary key, fact integer, digest text, error text)""",
    "configs": """(fact integer primary key)""",
    "events": """(id integer primary key, fact integer, source text, key text, type text, subject text,
        depth integer, chain text, run integer)""",
    "threads": """(id integer primary key, rule text, source text, subject text, last_run integer,
        running integer default 0, question integer, followup text, waiting integer default 0,
        since integer, held integer default 0)""",
    "queue": """(thread integer, event integer, primary key (thread, event)) without rowid""",
    "runs": """(id integer primary key, thread integer, rule text, subject text, purpose text, after integer,
        depth integer, chain text, outside integer, conversation text, day text, started real, ended real,
        late real, missed integer, outcome text, handle text, stop text, ending text, spec text)""",
    "rules": """(name text primary key, last_run integer, failures integer default 0) without rowid""",
    "troubles": """(thread integer, cause text, primary key (thread, cause)) without rowid""",
    "cards": """(id integer primary key, kind text, state text, cause text, run integer, thread integer,
        opened real, due real, reminders integer default 0, answer text, card text)""",
    "outbox": """(via text, name text, key text, lane text, kind text, details text, run integer,
        queued integer, begun real default 0, error text, primary key (via, name, key))""",
    "deliveries": """(seq integer primary key, card integer, chat text, key text, message text, at real)""",
    "people": """(chat text primary key, name text, since real) without rowid""",
    "inbox": """(id integer primary key, chat text, key text, at real, said text)""",
    "chats": """(chat text primary key, wrote integer default 0, loop text,
        focused integer default 0) without rowid""",
    "replies": """(seq integer primary key, run integer, kind text, link text, made text, error text)""",
    "screened": """(event integer primary key, actor text, state text, at real)""",
    "leads": """(source text, subject text, thread integer,
        primary key (source, subject, thread)) without rowid""",
    "holds": """(scope text, target text, cause text, since real, until real, hold text,
        primary key (scope, target, cause)) without rowid""",
    "ceilings": """(cause text primary key, cap real, ceiling real, until real) without rowid""",
    "spend": """(period text, rule text, runs integer, usd real, estimated_usd real, tokens integer,
        primary key (period, rule)) without rowid""",
    "loops": """(name text primary key, made integer, changed integer, state text, due real, timed real,
        checking integer, helping integer, from_file integer, runs_per_day real, skipped integer default 0,
        loop text, timer text, memory text default '{}')""",
    "plugins": """(name text primary key, error text) without rowid""",
    "notes": """(topic text primary key, at real, details text) without rowid""",
}

INDEXES = f"""
create unique index events_by_key on events (source, key) where key is not null;
create index events_by_run on events (run) where run is not null;
create unique index routes on threads (rule, source, subject);
create index threads_owing on threads (rule, since) where {OWES_FOLLOWUP};
create index threads_ready on threads (rule, since) where {HAS_EVENTS};
create index threads_with_work on threads (rule) where {HAS_WORK};
create index runs_running on runs (id) where ended is null;
create index runs_from_outside on runs (thread, started) where outside;
create index runs_by_chain on runs (chain);
create index runs_by_after on runs (after) where after is not null;
create index runs_by_rule on runs (rule, id);
create index loops_due on loops (due) where {BOOKED};
create index loops_changed on loops (changed);
create index loops_live on loops (made, runs_per_day) where {LIVE};
create index loops_checking on loops (name) where checking;
create index loops_unsettled on loops (name) where {UNSETTLED};
create index loops_from_file on loops (name) where from_file;
create index troubles_by_cause on troubles (cause);
create index cards_open on cards (kind, id) where state = 'open';
create index cards_by_cause on cards (cause) where cause is not null;
create index cards_by_run on cards (run) where run is not null;
create index cards_due on cards (due) where due is not null;
create index outbox_by_lane on outbox (lane);
create index outbox_by_kind on outbox (via, name, kind, queued);
create index deliveries_by_card on deliveries (card);
create index deliveries_by_chat on deliveries (chat);
create index deliveries_by_message on deliveries (message) where message is not null;
create unique index inbox_by_key on inbox (chat, key);
create index inbox_waiting on inbox (id) where said is not null;
create index replies_by_run on replies (run);
create index replies_by_commit on replies (made) where made is not null;
create index screened_unverified on screened (event) where state = 'unverified';
create index screened_by_time on screened (at);
create index holds_by_cause on holds (cause);
create index holds_by_until on holds (until) where until is not null;
create index holds_by_since on holds (since) where until is not null;
"""

DERIVED = "".join(f"create table {name} {columns};" for name, columns in PROJECTIONS.items()) + INDEXES


def refuse_newer(path: object, found: int) -> None:
    if found > FORMAT:
        raise AutoloopError(
            f"{path} has format {found}, which is newer than this autoloop's {FORMAT}; upgrade autoloop"
        )
