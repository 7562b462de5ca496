"""How Japanese gives an order about a loop."""

from dataclasses import replace

from . import japanese_time
from .forms import (
    AGAIN,
    CADENCE,
    CHANGE,
    LATER,
    LENGTH,
    LOOP,
    MISSION,
    NAMED,
    REASON,
    SAID,
    SETTINGS,
    UNTIL,
    Naming,
    Phrasebook,
    Questions,
    form,
)
from .grammar import say
from .japanese import AT_ONCE, JAPANESE, NOT_URGENT, URGENT
from .names import MODEL, NAMED_AGENT, PROFILE

_DO = "(?:して|しといて|させて|する|を|で)?"
_LOOP = "(?:ループ|ジョブ|タスク)"
_ALL = f"(?:全部|すべて|全て|全)(?:の?{_LOOP})?[をは]?|{_LOOP}[をは]?(?:全部|すべて|全て)"
_SHOW = f"(?:を?(?:見せて|みせて|教えて|おしえて|出して|読んで|見たい|知りたい|(?:表示|確認){_DO})|[はを])"
_LIST = "(?:[のを]?(?:一覧|リスト)(?:で|して)?)"
_SHELVED = "(?:アーカイブ(?:済み?|した|された)?|終了した|終わった|過去)の?"
_STOP = f"(?:止めて|止めといて|とめて|停めて|(?:停止|ストップ){_DO})"
_PAUSE = f"(?:(?:一時停止|一時中止|休止|ポーズ|保留に?){_DO}|休ませて|休んで)"
_FOR_NOW = "(?:いったん|一旦|一時的に|しばらく|ひとまず|ちょっと|とりあえず),?"
_EITHER = f"(?:は|だけ)?,?(?:{_STOP}|{_PAUSE})"
_RESUME = f"再開{_DO}|一時停止を?解除{_DO}"
_INTERRUPT = f"(?:中断{_DO}|(?:今の|現在の|この)(?:実行|回)[をは]?(?:{_STOP}|(?:中断|中止|キャンセル){_DO}))"
_RUN = f"(?:実行{_DO}|動かして|走らせて|回して)"
_NOW = "(?:今すぐ|いますぐ|すぐ|今)に?"
_ONCE_MORE = "(?:もう[1一][回度]|もういちど|もういっかい|再度|あと[1一]回)(?:だけ)?"
_SET = f"[にへ](?:して|しといて|変えて|かえて|ずらして|切り替えて|移して|(?:変更|設定){_DO})"
_MISSION = "(?:ミッション|指示|依頼内容|タスクの?内容|プロンプト)[をは],?"
_PRODUCTS = "レポート|まとめ|要約|ダイジェスト|報告"
_NOUNS = f"{_LOOP}|やつ|ヤツ|チェック|確認|監視|リマインダー|トラッカー"
_TELL = f"(?:知らせて|教えて|(?:お知らせ|通知|連絡|報告){_DO})(?:くれればいい)?"
_WRONG = "(?:(?:何か|なにか)?(?:異常|問題|エラー|失敗)|何か|なにか)"
_AGENT = f"{NAMED_AGENT}(?:の{MODEL})?"
_USE = "を使って|を使うようにして"

_SETTINGS = (
    say(
        f"(?:{_WRONG}[がの]?(?:ある|あった|起きた|出た|した)?|おかしい)の?(?:とき|時|場合)に?(?:だけ|のみ),?{_TELL}"
        f"|(?:{_WRONG}が?|何も)(?:なければ|ないなら|ない(?:とき|時)は),?(?:(?:通知|連絡|報告)(?:しないで|は?不要|しなくていい)|黙ってて)",
        tell="signal",
    ),
    say(f"(?:結果[をは])?毎回(?:必ず)?(?:結果を)?{_TELL}", tell="always"),
    say(
        f"{AT_ONCE}(?!教えて|報告){_TELL}|{_WRONG}が?(?:あったら|あれば|起きたら),?{AT_ONCE}{_TELL}",
        urgent=True,
    ),
    say(NOT_URGENT, urgent=False),
    say(URGENT, urgent=True, bare=True),
    say(f"{_AGENT}(?:{_USE})"),
    say(f"(?:モデルは)?{MODEL}(?:{_USE})"),
    say(f"{PROFILE}の?プロファイル(?:{_USE})"),
    say(_AGENT, bare=True),
    say(MODEL, bare=True),
    say(f"(?P<part>{japanese_time.PART})"),
    say(f"(?P<length>{japanese_time.LENGTH})間?"),
)
_LOOKING = (
    form(
        "list",
        f"(?:今の|現在の|私の|全部の|すべての|今?動いてい?る|登録(?:済みの|してい?る|した))?{_LOOP}(?:{_LIST}{_SHOW}?|(?:を全部)?{_SHOW})",
    ),
    form(
        "list",
        f"(?:今,?)?(?:どんな|何の|どの){_LOOP}が(?:ある|あります|動いてい?る|動いてい?ます)(?:の|か|っけ)?",
    ),
    form(
        "list",
        f"{_SHELVED}(?:{_LOOP}|もの|やつ|の)?(?:も含めて|も)?(?:{_LIST}{_SHOW}?|(?<!アーカイブ){_SHOW})",
        archived=True,
    ),
    form(
        "read",
        SAID,
        "(?:調子|状況|状態|様子|進捗)?は?(?:どう(?:なってい?る|なってい?ます|なった|です)?|どんな感じ)(?:の|か|かな)?",
        chatty=True,
    ),
    form("read", SAID, f"(?:調子|状況|状態|様子|進捗|詳細|ステータス){_SHOW}?", chatty=True),
    form("read", NAMED, f"{_SHOW}(?<![はを])|(?:まだ)?動いてい?(?:る|ますか?)", of_things=True),
    form("read", LOOP, "次(?:回|の実行)?は?いつ(?:ですか)?", chatty=True),
    form(
        "history",
        LOOP,
        f"(?:(?:実行)?履歴|(?<!を)アーカイブ(?:(?<=のアーカイブ)|(?=を))|(?:これまで|今まで|過去)の結果){_SHOW}?",
        chatty=True,
    ),
    form("history", SAID, f"結果{_SHOW}", chatty=True),
    form(
        "history",
        LOOP,
        "(?:(?:これまで|今まで)[にで]?)?何[がをか](?:見つかった|見つけた|分かった|わかった)の?",
        chatty=True,
    ),
)
_STEERING = (
    form("archive", LOOP, f"(?:もう|完全に)?{_STOP}"),
    form("archive", SAID, f"(?:もう)?(?:終了|キャンセル|中止){_DO}|終わりにして|終わらせて"),
    form("archive", NAMED, "(?:もう)?(?:やめて|やめにして)"),
    form(
        "archive",
        SAID,
        "(?:もう)?(?:(?:削除|アーカイブ)(?:して|しといて)|削除|(?<=を)アーカイブ|消して)",
        of_things=True,
    ),
    form("archive", NAMED, "もう(?:いらない|要らない|いりません|不要)(?:です)?", of_things=True),
    form("pause", LOOP, f"(?:{_FOR_NOW})?{_PAUSE}|{_FOR_NOW}{_STOP}"),
    form("pause", _FOR_NOW, SAID, _EITHER),
    form("pause", LOOP, UNTIL, f"まで{_EITHER}"),
    form("pause", UNTIL, "まで,?", SAID, _EITHER),
    form("pause", LOOP, LENGTH, _EITHER),
    form("pause", f"(?:{_FOR_NOW})?", _ALL, _PAUSE, loop="*"),
    form("pause", f"{_FOR_NOW}(?:{_ALL})|(?:{_ALL}){_FOR_NOW}", _STOP, loop="*"),
    form("pause", _ALL, UNTIL, f"まで{_EITHER}", loop="*"),
    form("pause", UNTIL, "まで,?", _ALL, _EITHER, loop="*"),
    form("pause", _ALL, LENGTH, _EITHER, loop="*"),
    form("resume", LOOP, _RESUME),
    form("resume", _ALL, _RESUME, loop="*"),
    form("restart", LOOP, f"(?:再起動|再始動|再スタート|リスタート){_DO}|また動かして"),
    form("restore", LOOP, f"(?:復元|復活){_DO}|アーカイブから戻して", of_things=True),
    form("interrupt", LOOP, f"(?:{_NOW})?{_INTERRUPT}"),
    form("interrupt", REASON, "(?:なので|だから|(?<!な)ので|(?<=[るたいう])から),?", LOOP, _INTERRUPT),
    form("interrupt", LOOP, f"{_INTERRUPT}[,;]理由[は:]", REASON),
)
_ONE_MORE_RUN = (
    form(
        "reschedule",
        LOOP,
        f"(?:{_NOW})?(?:{_ONCE_MORE}|再){_RUN}|{_NOW}(?:[1一][回度])?{_RUN}|{_NOW}{_ONCE_MORE}",
        when="now",
    ),
    form("reschedule", f"{_NOW}|{_ONCE_MORE}", SAID, _RUN, when="now"),
    form("reschedule", LOOP, AGAIN, f"{_ONCE_MORE}(?:{_RUN}|やって)?|再{_RUN}|も{_RUN}"),
    form("reschedule", AGAIN, SAID, f"{_ONCE_MORE}(?:{_RUN}|やって)?|再{_RUN}"),
    form("reschedule", SAID, LATER, _RUN),
)
_EDITING = (
    form(
        "edit",
        LOOP,
        "(?:(?:実行)?(?:時間|時刻|間隔|頻度|スケジュール|エージェント|モデル)[をは])?",
        CHANGE,
        _SET,
    ),
    form("edit", LOOP, CHANGE, f"{_SET},?", SETTINGS),
    form("edit", SAID, CADENCE, f"{_RUN}|実行するようにして"),
    form("edit", NAMED, CADENCE, "で(?:いい|十分)(?:よ|です)?"),
    form("edit", LOOP, SETTINGS),
    form("edit", LOOP, _MISSION, MISSION, _SET),
)

JAPANESE_ORDERS = Phrasebook(
    language=replace(JAPANESE, phrases=(*japanese_time.PHRASES, *_SETTINGS), glue="[ ,;のに]"),
    forms=(*_LOOKING, *_STEERING, *_ONE_MORE_RUN, *_EDITING),
    naming=Naming(
        around="(?P<core>.+?)(?:について|って|[をはの])?[,:]? ?",
        it=f"それ|これ|そ(?=の)|(?:その|この){_LOOP}",
        the_loop="ループ",
        number=f"(?:{_LOOP}(?:#|j)?|#j?|j)(?P<number>[0-9]{{1,9}})(?:番|の?{_LOOP})?",
        described=(
            f"(?:あの|その|例の)?(?P<words>.+?)の?(?P<noun>{_NOUNS}|{_PRODUCTS})(?:の?(?:ループ|やつ))?",
        ),
        jobs="ジョブ|タスク",
        products=_PRODUCTS,
        vague="さっき|最初|最後|最新|前回|今日|昨日|ほか|全部|全て|すべて|新しい|古い|同じ|残り|失敗|確認|チェック",
    ),
    opening="(?:すみません|すいません|ごめん|悪いけど|じゃあ|では|それでは|やっぱり?|ありがとう|あと(?=,)|今後は|これからは|ok)[,;!]?",
    closing=(
        "(?<=[てで])(?:おいて|ください|下さい|ちょうだい|ほしい(?:です)?|欲しい(?:です)?|くれる|くれ(?:ます|ません)か?"
        "|くれない(?=\\?)|くれ|(?:いただけ|もらえ)(?:る|ます|ません)か?|ね|よ)"
        "|(?<=さい)ね|お願い(?:します|できますか)?|おねがい|よろしく|(?<=[,;! ])ありがとう"
    ),
    request="て(?:くれ|もらえ|いただけ)|お願いでき",
    task="^(?!もっと|元|前の|さっき).*[をの].*(?:て|る|こと|確認|チェック|監視|要約|調査|報告|集計)$",
    further="[;?]|けど|ただし|(?:止めて|停止して|再開して|にして|中断して)",
    questions=Questions(
        which="どのループのことですか？ ",
        no_such="{id} というループはありません。どのループのことですか？",
        no_loops="ループはまだありません。何のことでしょうか？",
        bad_time="その日時は過ぎているか、存在しません。いつにしますか？",
    ),
)
