pragma journal_mode = wal;
pragma application_id = 1634496368;
pragma user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE cards (id integer primary key, kind text, state text, cause text, run integer, thread integer,
        opened real, due real, reminders integer default 0, answer text, card text);
INSERT INTO "cards" VALUES(1,'question','open',NULL,1,1,1804640400.0,1804726800.0,0,NULL,'{"topic":"ask","details":{"rule":"work","subject":"\u8a2d\u8a08","title":"Keep or drop the table?","text":"It is unused.","summary":""},"options":["keep","drop"],"cause":null,"run":1,"thread":1,"notify":[],"urgent":false,"awaited":false}');
INSERT INTO "cards" VALUES(2,'notice','open',NULL,2,NULL,1804640400.0,1805245200.0,0,NULL,'{"topic":"done","details":{"rule":"work","subject":"costly","summary":""},"options":[],"cause":null,"run":2,"thread":null,"notify":[],"urgent":false,"awaited":false}');
INSERT INTO "cards" VALUES(3,'notice','open','alert:j1',4,NULL,1804640400.0,NULL,0,NULL,'{"topic":"alert","details":{"rule":"j1","subject":"Check staging.","summary":"","alert":"db"},"options":[],"cause":"alert:j1","run":4,"thread":null,"notify":[],"urgent":false,"awaited":false}');
CREATE TABLE ceilings (cause text primary key, cap real, ceiling real, until real) without rowid;
CREATE TABLE chats (chat text primary key, wrote integer default 0, loop text,
        focused integer default 0) without rowid;
CREATE TABLE config (one integer primary key, fact integer, digest text, error text);
INSERT INTO "config" VALUES(1,1,'261093150',NULL);
CREATE TABLE configs (fact integer primary key);
INSERT INTO "configs" VALUES(1);
CREATE TABLE deliveries (seq integer primary key, card integer, chat text, key text, message text, at real);
CREATE TABLE events (id integer primary key, fact integer, source text, key text, type text, subject text,
        depth integer, chain text, run integer);
INSERT INTO "events" VALUES(1,4,'cli','first','job','設計',0,'e1',NULL);
INSERT INTO "events" VALUES(2,10,'cli',NULL,'job','costly',0,'e2',NULL);
INSERT INTO "events" VALUES(3,16,'run',NULL,'next','retried',1,'e2',2);
INSERT INTO "events" VALUES(4,27,'schedule',NULL,'schedule.due','',0,'e4',NULL);
INSERT INTO "events" VALUES(5,37,'cli',NULL,'later','cut off',0,'e5',NULL);
CREATE TABLE facts (
    seq integer primary key, at real not null, kind text not null,
    version integer not null, body text not null
);
INSERT INTO "facts" VALUES(1,1804640400.0,'config.loaded',1,'{"digest":"261093150","config":{"rules":[{"name":"work","on":{"type":["*"]},"prompt":"Do the work.","agent":{"name":"stub","use":"command","settings":{},"error":null},"folder":"/srv/app","env":{},"model":null,"access":{"permissions":"read","network":false,"readable":[]},"emits":["next"],"tell":"signal","notify":[],"resume":true,"limits":{"concurrency":2,"timeout":3600,"usd_per_run":5,"usd_per_day":20,"usd_per_month":100,"runs_per_day":500,"runs_per_subject_hour":10,"runs_per_chain":100,"events_per_run":1000},"kind":null,"schedule":null,"check":null,"helper_model":null,"role":"work","worktree":null,"reply":[],"urgent":false},{"name":"paused","on":{"type":["later"]},"prompt":"Do the work.","agent":{"name":"stub","use":"command","settings":{},"error":null},"folder":"/srv/b","env":{},"model":null,"access":{"permissions":"read","network":false,"readable":[]},"emits":[],"tell":"signal","notify":[],"resume":true,"limits":{"concurrency":2,"timeout":3600,"usd_per_run":5,"usd_per_day":20,"usd_per_month":100,"runs_per_day":500,"runs_per_subject_hour":10,"runs_per_chain":100,"events_per_run":1000},"kind":null,"schedule":null,"check":null,"helper_model":null,"role":"work","worktree":null,"reply":[],"urgent":false}],"agents":[{"name":"stub","use":"command","settings":{},"error":null},{"name":"second","use":"command","settings":{},"error":null}],"sources":[],"notifiers":[],"notify":[],"limits":{"concurrency":2,"timeout":3600,"usd_per_run":5,"usd_per_day":20,"usd_per_month":100,"runs_per_day":500,"runs_per_subject_hour":10,"runs_per_chain":100,"events_per_run":1000},"http":null,"timezone":"Asia/Tokyo","language":"en","loops":{"profiles":[{"name":"","on":{},"prompt":"Do the work.","agent":{"name":"stub","use":"command","settings":{},"error":null},"folder":"","env":{},"model":null,"access":{"permissions":"read","network":true,"readable":[]},"emits":[],"tell":"signal","notify":[],"resume":true,"limits":{"concurrency":2,"timeout":3600,"usd_per_run":5,"usd_per_day":20,"usd_per_month":100,"runs_per_day":500,"runs_per_subject_hour":10,"runs_per_chain":100,"events_per_run":1000},"kind":null,"schedule":null,"check":null,"helper_model":null,"role":"work","worktree":null,"reply":[],"urgent":false}],"planners":["words"],"min_interval":60,"root":"/home"},"hosts":[],"quiet":[],"planners":[]}}');
INSERT INTO "facts" VALUES(2,1804640400.0,'hold.placed',1,'{"hold":{"scope":"rule","target":"paused","cause":"paused:paused","topic":"paused","details":{"rule":"paused"},"since":1804640400.0,"until":null}}');
INSERT INTO "facts" VALUES(3,1804640400.0,'thread.opened',1,'{"id":1,"rule":"work","source":"cli","subject":"\u8a2d\u8a08"}');
INSERT INTO "facts" VALUES(4,1804640400.0,'event.received',1,'{"id":1,"origin":{"source":"cli","depth":0,"chain":"e1","run":null},"event":{"type":"job","id":"first","subject":"\u8a2d\u8a08","link":null,"data":{"n":1}},"threads":[1],"standing":null}');
INSERT INTO "facts" VALUES(5,1804640400.0,'run.started',1,'{"id":1,"thread":1,"day":"2027-03-10","spec":{"rule":{"name":"work","on":{"type":["*"]},"prompt":"Do the work.","agent":{"name":"stub","use":"command","settings":{},"error":null},"folder":"/srv/app","env":{},"model":null,"access":{"permissions":"read","network":false,"readable":[]},"emits":["next"],"tell":"signal","notify":[],"resume":true,"limits":{"concurrency":2,"timeout":3600,"usd_per_run":5,"usd_per_day":20,"usd_per_month":100,"runs_per_day":500,"runs_per_subject_hour":10,"runs_per_chain":100,"events_per_run":1000},"kind":null,"schedule":null,"check":null,"helper_model":null,"role":"work","worktree":null,"reply":[],"urgent":false},"subject":"\u8a2d\u8a08","conversation":{"id":"778db26f-c79d-4e0f-8ea2-7753b96ac7dd","handle":null,"memo":null,"turns":0},"events":[1],"types":["job"],"depth":0,"chain":"e1","followup":null,"outside":true,"language":"en","round":null,"place":null}}');
INSERT INTO "facts" VALUES(6,1804640400.0,'conversation.opened',1,'{"run":1,"handle":"handle-778db26f-c79d-4e0f-8ea2-7753b96ac7dd"}');
INSERT INTO "facts" VALUES(7,1804640400.0,'run.ended',1,'{"run":1,"ending":{"outcome":"ask","summary":"","failure":null,"usage":{"input_tokens":0,"output_tokens":0,"cached_tokens":0,"usd":0.0},"usd":0.0,"estimated":false,"memo":null},"failures":0,"trouble":null}');
INSERT INTO "facts" VALUES(8,1804640400.0,'card.opened',1,'{"id":1,"card":{"topic":"ask","details":{"rule":"work","subject":"\u8a2d\u8a08","title":"Keep or drop the table?","text":"It is unused.","summary":""},"options":["keep","drop"],"cause":null,"run":1,"thread":1,"notify":[],"urgent":false,"awaited":false},"due":1804726800.0}');
INSERT INTO "facts" VALUES(9,1804640400.0,'thread.opened',1,'{"id":2,"rule":"work","source":"cli","subject":"costly"}');
INSERT INTO "facts" VALUES(10,1804640400.0,'event.received',1,'{"id":2,"origin":{"source":"cli","depth":0,"chain":"e2","run":null},"event":{"type":"job","id":null,"subject":"costly","link":null,"data":null},"threads":[2],"standing":null}');
INSERT INTO "facts" VALUES(11,1804640400.0,'run.started',1,'{"id":2,"thread":2,"day":"2027-03-10","spec":{"rule":{"name":"work","on":{"type":["*"]},"prompt":"Do the work.","agent":{"name":"stub","use":"command","settings":{},"error":null},"folder":"/srv/app","env":{},"model":null,"access":{"permissions":"read","network":false,"readable":[]},"emits":["next"],"tell":"signal","notify":[],"resume":true,"limits":{"concurrency":2,"timeout":3600,"usd_per_run":5,"usd_per_day":20,"usd_per_month":100,"runs_per_day":500,"runs_per_subject_hour":10,"runs_per_chain":100,"events_per_run":1000},"kind":null,"schedule":null,"check":null,"helper_model":null,"role":"work","worktree":null,"reply":[],"urgent":false},"subject":"costly","conversation":{"id":"52367639-c3dc-47dc-aad7-0ec48f8bc824","handle":null,"memo":null,"turns":0},"events":[2],"types":["job"],"depth":0,"chain":"e2","followup":null,"outside":true,"language":"en","round":null,"place":null}}');
INSERT INTO "facts" VALUES(12,1804640400.0,'conversation.opened',1,'{"run":2,"handle":"handle-52367639-c3dc-47dc-aad7-0ec48f8bc824"}');
INSERT INTO "facts" VALUES(13,1804640400.0,'run.ended',1,'{"run":2,"ending":{"outcome":"done","summary":"","failure":null,"usage":{"input_tokens":0,"output_tokens":0,"cached_tokens":0,"usd":1.5},"usd":1.5,"estimated":false,"memo":null},"failures":0,"trouble":null}');
INSERT INTO "facts" VALUES(14,1804640400.0,'card.opened',1,'{"id":2,"card":{"topic":"done","details":{"rule":"work","subject":"costly","summary":""},"options":[],"cause":null,"run":2,"thread":null,"notify":[],"urgent":false,"awaited":false},"due":1805245200.0}');
INSERT INTO "facts" VALUES(15,1804640400.0,'thread.opened',1,'{"id":3,"rule":"work","source":"run","subject":"retried"}');
INSERT INTO "facts" VALUES(16,1804640400.0,'event.received',1,'{"id":3,"origin":{"source":"run","depth":1,"chain":"e2","run":2},"event":{"type":"next","id":null,"subject":"retried","link":null,"data":null},"threads":[3],"standing":null}');
INSERT INTO "facts" VALUES(17,1804640400.0,'run.started',1,'{"id":3,"thread":3,"day":"2027-03-10","spec":{"rule":{"name":"work","on":{"type":["*"]},"prompt":"Do the work.","agent":{"name":"stub","use":"command","settings":{},"error":null},"folder":"/srv/app","env":{},"model":null,"access":{"permissions":"read","network":false,"readable":[]},"emits":["next"],"tell":"signal","notify":[],"resume":true,"limits":{"concurrency":2,"timeout":3600,"usd_per_run":5,"usd_per_day":20,"usd_per_month":100,"runs_per_day":500,"runs_per_subject_hour":10,"runs_per_chain":100,"events_per_run":1000},"kind":null,"schedule":null,"check":null,"helper_model":null,"role":"work","worktree":null,"reply":[],"urgent":false},"subject":"retried","conversation":{"id":"14ec6c9c-ccb6-48c4-aead-366028c95f95","handle":null,"memo":null,"turns":0},"events":[3],"types":["next"],"depth":1,"chain":"e2","followup":null,"outside":false,"language":"en","round":null,"place":null}}');
INSERT INTO "facts" VALUES(18,1804640400.0,'conversation.opened',1,'{"run":3,"handle":"handle-14ec6c9c-ccb6-48c4-aead-366028c95f95"}');
INSERT INTO "facts" VALUES(19,1804640400.0,'run.ended',1,'{"run":3,"ending":{"outcome":"failed","summary":"it broke","failure":"server","usage":null,"usd":0.0013333333333333333,"estimated":true,"memo":null},"failures":0,"trouble":null}');
INSERT INTO "facts" VALUES(20,1804640400.0,'hold.placed',1,'{"hold":{"scope":"thread","target":"3","cause":"retry:3","topic":"retry","details":{"rule":"work","error":"it broke"},"since":1804640400.0,"until":1804640430.0}}');
INSERT INTO "facts" VALUES(21,1804640400.0,'followup.set',1,'{"thread":3,"followup":{"purpose":"retry","after":3,"answer":null,"retries":1,"interruptions":0,"waits":0,"problem":"","said":""}}');
INSERT INTO "facts" VALUES(22,1804640400.0,'loop.set',1,'{"loop":{"name":"j1","kind":"fixed","schedule":{"spec":"0 9 * * *","zone":"Asia/Tokyo","start":1804640400.0,"until":null,"times":null},"mission":"Check staging.","agent":null,"model":null,"profile":null,"tell":null,"check":null,"until":null,"times":null,"runs_per_day":1.0,"urgent":null,"chat":null}}');
INSERT INTO "facts" VALUES(23,1804640400.0,'loop.timed',1,'{"name":"j1","timer":{"state":"active","next":1804723200.0,"extra":1804640400.0}}');
INSERT INTO "facts" VALUES(24,1804640400.0,'loop.timed',1,'{"name":"j1","timer":{"state":"active","next":1804723200.0,"extra":null}}');
INSERT INTO "facts" VALUES(25,1804640400.0,'loop.remembered',1,'{"name":"j1","changes":{"slot":1804640400.0,"missed":0,"checking":false}}');
INSERT INTO "facts" VALUES(26,1804640400.0,'thread.opened',1,'{"id":4,"rule":"j1","source":"schedule","subject":""}');
INSERT INTO "facts" VALUES(27,1804640400.0,'event.received',1,'{"id":4,"origin":{"source":"schedule","depth":0,"chain":"e4","run":null},"event":{"type":"schedule.due","id":null,"subject":"","link":null,"data":{"slot":"2027-03-10T10:00:00+09:00","missed":0}},"threads":[4],"standing":null}');
INSERT INTO "facts" VALUES(28,1804640400.0,'run.started',1,'{"id":4,"thread":4,"day":"2027-03-10","spec":{"rule":{"name":"j1","on":{},"prompt":"Check staging.","agent":{"name":"stub","use":"command","settings":{},"error":null},"folder":"/home/work/j1","env":{},"model":null,"access":{"permissions":"read","network":true,"readable":[]},"emits":[],"tell":"signal","notify":[],"resume":false,"limits":{"concurrency":2,"timeout":3600,"usd_per_run":5,"usd_per_day":20,"usd_per_month":100,"runs_per_day":500,"runs_per_subject_hour":10,"runs_per_chain":100,"events_per_run":1000},"kind":"fixed","schedule":null,"check":null,"helper_model":null,"role":"work","worktree":null,"reply":[],"urgent":false},"subject":"","conversation":{"id":"50131405-2611-4302-95dc-da12264d83d1","handle":null,"memo":null,"turns":0},"events":[4],"types":["schedule.due"],"depth":0,"chain":"e4","followup":null,"outside":false,"language":"en","round":{"memory":{"notes":"","alert":null,"answers":[],"rounds":0,"slot":1804640400.0,"missed":0,"reason":null,"checking":false,"seen":null,"checked":null,"helpers":[],"open_points":[]},"question":null,"task":null,"scheduled":true},"place":null}}');
INSERT INTO "facts" VALUES(29,1804640400.0,'loop.remembered',1,'{"name":"j1","changes":{"rounds":1,"reason":null,"open_points":[]}}');
INSERT INTO "facts" VALUES(30,1804640400.0,'conversation.opened',1,'{"run":4,"handle":"handle-50131405-2611-4302-95dc-da12264d83d1"}');
INSERT INTO "facts" VALUES(31,1804640400.0,'thread.opened',1,'{"id":5,"rule":"j1","source":"question","subject":""}');
INSERT INTO "facts" VALUES(32,1804640400.0,'run.ended',1,'{"run":4,"ending":{"outcome":"done","summary":"","failure":null,"usage":{"input_tokens":0,"output_tokens":0,"cached_tokens":0,"usd":0.0},"usd":0.0,"estimated":false,"memo":null},"failures":0,"trouble":null}');
INSERT INTO "facts" VALUES(33,1804640400.0,'loop.remembered',1,'{"name":"j1","changes":{"notes":"kept notes","alert":"db"}}');
INSERT INTO "facts" VALUES(34,1804640400.0,'card.opened',1,'{"id":3,"card":{"topic":"alert","details":{"rule":"j1","subject":"Check staging.","summary":"","alert":"db"},"options":[],"cause":"alert:j1","run":4,"thread":null,"notify":[],"urgent":false,"awaited":false},"due":null}');
INSERT INTO "facts" VALUES(35,1804640400.0,'thread.opened',1,'{"id":6,"rule":"work","source":"cli","subject":"cut off"}');
INSERT INTO "facts" VALUES(36,1804640400.0,'thread.opened',1,'{"id":7,"rule":"paused","source":"cli","subject":"cut off"}');
INSERT INTO "facts" VALUES(37,1804640400.0,'event.received',1,'{"id":5,"origin":{"source":"cli","depth":0,"chain":"e5","run":null},"event":{"type":"later","id":null,"subject":"cut off","link":null,"data":null},"threads":[6,7],"standing":null}');
INSERT INTO "facts" VALUES(38,1804640400.0,'run.started',1,'{"id":5,"thread":6,"day":"2027-03-10","spec":{"rule":{"name":"work","on":{"type":["*"]},"prompt":"Do the work.","agent":{"name":"stub","use":"command","settings":{},"error":null},"folder":"/srv/app","env":{},"model":null,"access":{"permissions":"read","network":false,"readable":[]},"emits":["next"],"tell":"signal","notify":[],"resume":true,"limits":{"concurrency":2,"timeout":3600,"usd_per_run":5,"usd_per_day":20,"usd_per_month":100,"runs_per_day":500,"runs_per_subject_hour":10,"runs_per_chain":100,"events_per_run":1000},"kind":null,"schedule":null,"check":null,"helper_model":null,"role":"work","worktree":null,"reply":[],"urgent":false},"subject":"cut off","conversation":{"id":"20bb4dcb-38c4-4fcf-ba5f-c692a0fe9f96","handle":null,"memo":null,"turns":0},"events":[5],"types":["later"],"depth":0,"chain":"e5","followup":null,"outside":true,"language":"en","round":null,"place":null}}');
INSERT INTO "facts" VALUES(39,1804640400.0,'conversation.opened',1,'{"run":5,"handle":"handle-20bb4dcb-38c4-4fcf-ba5f-c692a0fe9f96"}');
CREATE TABLE holds (scope text, target text, cause text, since real, until real, hold text,
        primary key (scope, target, cause)) without rowid;
INSERT INTO "holds" VALUES('rule','paused','paused:paused',1804640400.0,NULL,'{"scope":"rule","target":"paused","cause":"paused:paused","topic":"paused","details":{"rule":"paused"},"since":1804640400.0,"until":null}');
INSERT INTO "holds" VALUES('thread','3','retry:3',1804640400.0,1804640430.0,'{"scope":"thread","target":"3","cause":"retry:3","topic":"retry","details":{"rule":"work","error":"it broke"},"since":1804640400.0,"until":1804640430.0}');
CREATE TABLE inbox (id integer primary key, chat text, key text, at real, said text);
CREATE TABLE leads (source text, subject text, thread integer,
        primary key (source, subject, thread)) without rowid;
CREATE TABLE loops (name text primary key, made integer, changed integer, state text, due real, timed real,
        checking integer, helping integer, from_file integer, runs_per_day real, skipped integer default 0,
        loop text, timer text, memory text default '{}');
INSERT INTO "loops" VALUES('j1',22,33,'active',1804723200.0,1804640400.0,0,NULL,0,1.0,0,'{"name":"j1","kind":"fixed","schedule":{"spec":"0 9 * * *","zone":"Asia/Tokyo","start":1804640400.0,"until":null,"times":null},"mission":"Check staging.","agent":null,"model":null,"profile":null,"tell":null,"check":null,"until":null,"times":null,"runs_per_day":1.0,"urgent":null,"chat":null}','{"state":"active","next":1804723200.0,"extra":null}','{"slot":1804640400.0,"missed":0,"checking":false,"rounds":1,"open_points":[],"notes":"kept notes","alert":"db"}');
CREATE TABLE marks (name text primary key, value text not null) without rowid;
CREATE TABLE notes (topic text primary key, at real, details text) without rowid;
CREATE TABLE outbox (via text, name text, key text, lane text, kind text, details text, run integer,
        queued integer, begun real default 0, error text, primary key (via, name, key));
CREATE TABLE people (chat text primary key, name text, since real) without rowid;
CREATE TABLE plugins (name text primary key, error text) without rowid;
CREATE TABLE queue (thread integer, event integer, primary key (thread, event)) without rowid;
INSERT INTO "queue" VALUES(7,5);
CREATE TABLE replies (seq integer primary key, run integer, kind text, link text, made text, error text);
CREATE TABLE rules (name text primary key, last_run integer, failures integer default 0) without rowid;
INSERT INTO "rules" VALUES('j1',4,0);
INSERT INTO "rules" VALUES('work',5,0);
CREATE TABLE runs (id integer primary key, thread integer, rule text, subject text, purpose text, after integer,
        depth integer, chain text, outside integer, conversation text, day text, started real, ended real,
        late real, missed integer, outcome text, handle text, stop text, ending text, spec text);
INSERT INTO "runs" VALUES(1,1,'work','設計','event',NULL,0,'e1',1,'778db26f-c79d-4e0f-8ea2-7753b96ac7dd','2027-03-10',1804640400.0,1804640400.0,0.0,0,'ask','handle-778db26f-c79d-4e0f-8ea2-7753b96ac7dd',NULL,'{"outcome":"ask","summary":"","failure":null,"usage":{"input_tokens":0,"output_tokens":0,"cached_tokens":0,"usd":0.0},"usd":0.0,"estimated":false,"memo":null}','{"rule":{"name":"work","on":{"type":["*"]},"prompt":"Do the work.","agent":{"name":"stub","use":"command","settings":{},"error":null},"folder":"/srv/app","env":{},"model":null,"access":{"permissions":"read","network":false,"readable":[]},"emits":["next"],"tell":"signal","notify":[],"resume":true,"limits":{"concurrency":2,"timeout":3600,"usd_per_run":5,"usd_per_day":20,"usd_per_month":100,"runs_per_day":500,"runs_per_subject_hour":10,"runs_per_chain":100,"events_per_run":1000},"kind":null,"schedule":null,"check":null,"helper_model":null,"role":"work","worktree":null,"reply":[],"urgent":false},"subject":"\u8a2d\u8a08","conversation":{"id":"778db26f-c79d-4e0f-8ea2-7753b96ac7dd","handle":null,"memo":null,"turns":0},"events":[1],"types":["job"],"depth":0,"chain":"e1","followup":null,"outside":true,"language":"en","round":null,"place":null}');
INSERT INTO "runs" VALUES(2,2,'work','costly','event',NULL,0,'e2',1,'52367639-c3dc-47dc-aad7-0ec48f8bc824','2027-03-10',1804640400.0,1804640400.0,0.0,0,'done','handle-52367639-c3dc-47dc-aad7-0ec48f8bc824',NULL,'{"outcome":"done","summary":"","failure":null,"usage":{"input_tokens":0,"output_tokens":0,"cached_tokens":0,"usd":1.5},"usd":1.5,"estimated":false,"memo":null}','{"rule":{"name":"work","on":{"type":["*"]},"prompt":"Do the work.","agent":{"name":"stub","use":"command","settings":{},"error":null},"folder":"/srv/app","env":{},"model":null,"access":{"permissions":"read","network":false,"readable":[]},"emits":["next"],"tell":"signal","notify":[],"resume":true,"limits":{"concurrency":2,"timeout":3600,"usd_per_run":5,"usd_per_day":20,"usd_per_month":100,"runs_per_day":500,"runs_per_subject_hour":10,"runs_per_chain":100,"events_per_run":1000},"kind":null,"schedule":null,"check":null,"helper_model":null,"role":"work","worktree":null,"reply":[],"urgent":false},"subject":"costly","conversation":{"id":"52367639-c3dc-47dc-aad7-0ec48f8bc824","handle":null,"memo":null,"turns":0},"events":[2],"types":["job"],"depth":0,"chain":"e2","followup":null,"outside":true,"language":"en","round":null,"place":null}');
INSERT INTO "runs" VALUES(3,3,'work','retried','event',NULL,1,'e2',0,'14ec6c9c-ccb6-48c4-aead-366028c95f95','2027-03-10',1804640400.0,1804640400.0,0.0,0,'failed','handle-14ec6c9c-ccb6-48c4-aead-366028c95f95',NULL,'{"outcome":"failed","summary":"it broke","failure":"server","usage":null,"usd":0.0013333333333333333,"estimated":true,"memo":null}','{"rule":{"name":"work","on":{"type":["*"]},"prompt":"Do the work.","agent":{"name":"stub","use":"command","settings":{},"error":null},"folder":"/srv/app","env":{},"model":null,"access":{"permissions":"read","network":false,"readable":[]},"emits":["next"],"tell":"signal","notify":[],"resume":true,"limits":{"concurrency":2,"timeout":3600,"usd_per_run":5,"usd_per_day":20,"usd_per_month":100,"runs_per_day":500,"runs_per_subject_hour":10,"runs_per_chain":100,"events_per_run":1000},"kind":null,"schedule":null,"check":null,"helper_model":null,"role":"work","worktree":null,"reply":[],"urgent":false},"subject":"retried","conversation":{"id":"14ec6c9c-ccb6-48c4-aead-366028c95f95","handle":null,"memo":null,"turns":0},"events":[3],"types":["next"],"depth":1,"chain":"e2","followup":null,"outside":false,"language":"en","round":null,"place":null}');
INSERT INTO "runs" VALUES(4,4,'j1','','event',NULL,0,'e4',0,'50131405-2611-4302-95dc-da12264d83d1','2027-03-10',1804640400.0,1804640400.0,0.0,0,'done','handle-50131405-2611-4302-95dc-da12264d83d1',NULL,'{"outcome":"done","summary":"","failure":null,"usage":{"input_tokens":0,"output_tokens":0,"cached_tokens":0,"usd":0.0},"usd":0.0,"estimated":false,"memo":null}','{"rule":{"name":"j1","on":{},"prompt":"Check staging.","agent":{"name":"stub","use":"command","settings":{},"error":null},"folder":"/home/work/j1","env":{},"model":null,"access":{"permissions":"read","network":true,"readable":[]},"emits":[],"tell":"signal","notify":[],"resume":false,"limits":{"concurrency":2,"timeout":3600,"usd_per_run":5,"usd_per_day":20,"usd_per_month":100,"runs_per_day":500,"runs_per_subject_hour":10,"runs_per_chain":100,"events_per_run":1000},"kind":"fixed","schedule":null,"check":null,"helper_model":null,"role":"work","worktree":null,"reply":[],"urgent":false},"subject":"","conversation":{"id":"50131405-2611-4302-95dc-da12264d83d1","handle":null,"memo":null,"turns":0},"events":[4],"types":["schedule.due"],"depth":0,"chain":"e4","followup":null,"outside":false,"language":"en","round":{"memory":{"notes":"","alert":null,"answers":[],"rounds":0,"slot":1804640400.0,"missed":0,"reason":null,"checking":false,"seen":null,"checked":null,"helpers":[],"open_points":[]},"question":null,"task":null,"scheduled":true},"place":null}');
INSERT INTO "runs" VALUES(5,6,'work','cut off','event',NULL,0,'e5',1,'20bb4dcb-38c4-4fcf-ba5f-c692a0fe9f96','2027-03-10',1804640400.0,NULL,0.0,0,NULL,'handle-20bb4dcb-38c4-4fcf-ba5f-c692a0fe9f96',NULL,NULL,'{"rule":{"name":"work","on":{"type":["*"]},"prompt":"Do the work.","agent":{"name":"stub","use":"command","settings":{},"error":null},"folder":"/srv/app","env":{},"model":null,"access":{"permissions":"read","network":false,"readable":[]},"emits":["next"],"tell":"signal","notify":[],"resume":true,"limits":{"concurrency":2,"timeout":3600,"usd_per_run":5,"usd_per_day":20,"usd_per_month":100,"runs_per_day":500,"runs_per_subject_hour":10,"runs_per_chain":100,"events_per_run":1000},"kind":null,"schedule":null,"check":null,"helper_model":null,"role":"work","worktree":null,"reply":[],"urgent":false},"subject":"cut off","conversation":{"id":"20bb4dcb-38c4-4fcf-ba5f-c692a0fe9f96","handle":null,"memo":null,"turns":0},"events":[5],"types":["later"],"depth":0,"chain":"e5","followup":null,"outside":true,"language":"en","round":null,"place":null}');
CREATE TABLE screened (event integer primary key, actor text, state text, at real);
CREATE TABLE spend (period text, rule text, runs integer, usd real, estimated_usd real, tokens integer,
        primary key (period, rule)) without rowid;
INSERT INTO "spend" VALUES('2027-03','',5,1.501333333,0.001333333,0);
INSERT INTO "spend" VALUES('2027-03','j1',1,0.0,0.0,0);
INSERT INTO "spend" VALUES('2027-03','work',4,1.501333333,0.001333333,0);
INSERT INTO "spend" VALUES('2027-03-10','',5,1.501333333,0.001333333,0);
INSERT INTO "spend" VALUES('2027-03-10','j1',1,0.0,0.0,0);
INSERT INTO "spend" VALUES('2027-03-10','work',4,1.501333333,0.001333333,0);
CREATE TABLE threads (id integer primary key, rule text, source text, subject text, last_run integer,
        running integer default 0, question integer, followup text, waiting integer default 0,
        since integer, held integer default 0);
INSERT INTO "threads" VALUES(1,'work','cli','設計',1,0,1,NULL,0,NULL,0);
INSERT INTO "threads" VALUES(2,'work','cli','costly',2,0,NULL,NULL,0,NULL,0);
INSERT INTO "threads" VALUES(3,'work','run','retried',3,0,NULL,'{"purpose":"retry","after":3,"answer":null,"retries":1,"interruptions":0,"waits":0,"problem":"","said":""}',0,21,1);
INSERT INTO "threads" VALUES(4,'j1','schedule','',4,0,NULL,NULL,0,NULL,0);
INSERT INTO "threads" VALUES(5,'j1','question','',NULL,0,NULL,NULL,0,NULL,0);
INSERT INTO "threads" VALUES(6,'work','cli','cut off',5,1,NULL,NULL,0,NULL,0);
INSERT INTO "threads" VALUES(7,'paused','cli','cut off',NULL,0,NULL,NULL,1,37,0);
CREATE TABLE troubles (thread integer, cause text, primary key (thread, cause)) without rowid;
CREATE TRIGGER facts_are_not_changed before update on facts
    begin select raise(abort, 'the log is append-only'); end;
CREATE TRIGGER facts_are_not_deleted before delete on facts
    begin select raise(abort, 'the log is append-only'); end;
CREATE UNIQUE INDEX events_by_key on events (source, key) where key is not null;
CREATE INDEX events_by_run on events (run) where run is not null;
CREATE UNIQUE INDEX routes on threads (rule, source, subject);
CREATE INDEX threads_owing on threads (rule, since) where followup is not null and not running and question is null and not held;
CREATE INDEX threads_ready on threads (rule, since) where waiting > 0 and followup is null and not running and question is null and not held;
CREATE INDEX threads_with_work on threads (rule) where (waiting > 0 or followup is not null);
CREATE INDEX runs_running on runs (id) where ended is null;
CREATE INDEX runs_from_outside on runs (thread, started) where outside;
CREATE INDEX runs_by_chain on runs (chain);
CREATE INDEX runs_by_after on runs (after) where after is not null;
CREATE INDEX runs_by_rule on runs (rule, id);
CREATE INDEX loops_due on loops (due) where due is not null and coalesce(helping, 0) = 0;
CREATE INDEX loops_changed on loops (changed);
CREATE INDEX loops_live on loops (made, runs_per_day) where state not in ('finished', 'archived');
CREATE INDEX loops_checking on loops (name) where checking;
CREATE INDEX loops_unsettled on loops (name) where state = 'active' and (due is null or helping);
CREATE INDEX loops_from_file on loops (name) where from_file;
CREATE INDEX troubles_by_cause on troubles (cause);
CREATE INDEX cards_open on cards (kind, id) where state = 'open';
CREATE INDEX cards_by_cause on cards (cause) where cause is not null;
CREATE INDEX cards_by_run on cards (run) where run is not null;
CREATE INDEX cards_due on cards (due) where due is not null;
CREATE INDEX outbox_by_lane on outbox (lane);
CREATE INDEX outbox_by_kind on outbox (via, name, kind, queued);
CREATE INDEX deliveries_by_card on deliveries (card);
CREATE INDEX deliveries_by_chat on deliveries (chat);
CREATE INDEX deliveries_by_message on deliveries (message) where message is not null;
CREATE UNIQUE INDEX inbox_by_key on inbox (chat, key);
CREATE INDEX inbox_waiting on inbox (id) where said is not null;
CREATE INDEX replies_by_run on replies (run);
CREATE INDEX replies_by_commit on replies (made) where made is not null;
CREATE INDEX screened_unverified on screened (event) where state = 'unverified';
CREATE INDEX screened_by_time on screened (at);
CREATE INDEX holds_by_cause on holds (cause);
CREATE INDEX holds_by_until on holds (until) where until is not null;
CREATE INDEX holds_by_since on holds (since) where until is not null;
COMMIT;
