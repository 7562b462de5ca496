"""Japanese."""

CARDS = {
    "ask": ("{title}", "{summary}\n{text}"),
    "done": ("{about}：完了", "{summary}{where}"),
    "nothing": ("{about}：報告事項なし", "{summary}"),
    "blocked": ("{about}：先に進めません", "{summary}\n必要なものがそろったら：autoloop retry {run}"),
    "failed": (
        "{about}：失敗",
        "{summary}\n`autoloop why {run}` で原因を確認し、`autoloop retry {run}` で再実行できます。",
    ),
    "unclear": ("{about}：結果が不明です", "{summary}\n`autoloop why {run}` で確認してください。"),
    "blocked_loop": (
        "{about}：先に進めません",
        "{summary}\nプロファイルを選ぶと、権限を広げてもう一度実行します。",
    ),
    "alert": ("{about}：{alert}", "{summary}"),
    "recovered": ("{about}：{alert} から復旧しました", "{summary}"),
    "incomplete": ("{about}：完了（未解決の点あり）", "{summary}{open}"),
    "could_not_check": (
        "{rule} のチェックができませんでした",
        "{error}\nチェックできるまで実行しません。予定時刻ごとに再試行します。",
    ),
    "not_asked": ("{about}：質問を残してアーカイブされました", "{summary}\n最後の実行で出た質問：{title}"),
    "loop_finished": ("{about}：終了", "{summary}{open}"),
    "loop_ended": (
        "{rule} は予定をすべて終えました",
        "今後の実行はありません。`autoloop job read {rule}` で確認できます。",
    ),
    "loop_interrupted": (
        "{rule} は終了しました",
        "次回の予定がないまま中断されました。`autoloop job restore {rule}` で再開できます。",
    ),
    "loop_adrift": (
        "{rule} が止まっています",
        "前回の実行は、完了も次回の予定も報告しませんでした。`autoloop job resume {rule}` で再開できます。",
    ),
    "loop_stopped": (
        "{rule} が止まっています",
        "前回の実行は「{outcome}」で終わり、次回の予定がありません。"
        "`autoloop job resume {rule}` で再開できます。",
    ),
    "loop_broken": (
        "{rule} が止まっています",
        "{error}\n直したら `autoloop job resume {rule}` で再開できます。",
    ),
    "too_deep": (
        "イベントの連鎖を深さ {depth} で打ち切りました",
        "{run} が発行した {type} はルール {rule} の対象ですが、連鎖は深さ {most} までです。"
        "イベントは記録しましたが、実行していません。`autoloop why {run}` で確認できます。",
    ),
    "interrupted": (
        "{about}：{count} 回続けて中断されました",
        "毎回、実行中にデーモンが終了しています。続けますか？",
    ),
    "failing": (
        "{rule} は {count} 回続けて失敗したため、一時停止しました",
        "最後のエラー：{error}\n作業は残してあります。"
        "原因を直してから `autoloop resume {rule}` を実行してください。",
    ),
    "limit": (
        "{whose}{limit} の上限に達しました：{used} / {cap}",
        "作業は破棄せず、{until} まで保留します。最も多く使っているのは {rule} です。",
    ),
    "run_limit": (
        "{rule} の実行が {limit} の上限に達しました：{used} / {cap}",
        "このルールの作業は破棄せず、{until} まで保留します。",
    ),
    "chain_limit": (
        "連鎖が {limit} の上限に達しました：{used} 回",
        "すべて 1 つのイベントまたは回答から始まった実行で、次は {rule} です。続けますか？",
    ),
    "agent_usage": (
        "{agent} が利用上限に達しました",
        "{error}\n作業は残してあり、上限のリセット後に再開します。`autoloop resume` ですぐに試せます。",
    ),
    "agent_network": (
        "{agent} がサービスに接続できません",
        "{error}\nネットワークを確認してください。作業は残してあり、自動で再試行します。"
        "すぐに試すには `autoloop resume` を実行してください。",
    ),
    "agent_login": (
        "{agent} へのログインが必要です",
        "{error}\n作業は残してあり、自動で再試行します。ログイン後に `autoloop resume` ですぐに試せます。",
    ),
    "agent_missing": (
        "{agent} を起動できません",
        "{error}\n作業は残してあり、自動で再試行します。直したら `autoloop resume` ですぐに試せます。",
    ),
    "undeliverable": (
        "{about}：返信を届けられませんでした",
        "{to} への {step} に失敗しました。再試行はしません：{error}\n"
        "`autoloop retry {run}` で最初からやり直せます。\n\n{comment}",
    ),
    "config": ("設定ファイルに誤りがあります", "{error}\n直前の正しい設定で動作を続けます。"),
    "plan": ("{title}", "{text}"),
    "order": ("{title}", "{text}"),
    "test": ("autoloop のテストカード", "これが届いていれば、実際のカードも届きます。"),
    "plugin_recovered": ("{name} が復旧しました", "待機していた分は順次処理されます。"),
    "plugin": ("{name} が動作していません", "{error}\nそれ以外は動作を続けます。"),
    "damaged": (
        "保存された記録が壊れています",
        "{error}\nそれ以外は動作を続けます。"
        "`autoloop verify`、`autoloop rebuild`、`autoloop resume` の順に実行してください。",
    ),
    "storage": (
        "データベースに書き込めない状態が {duration}続きました",
        "{error}\n受け付け済みのものは失われていません。"
        "送信元には再送を求め、終わった実行は記録できるまで待機しました。",
    ),
}

OPTIONS = {
    "raise": "{until} まで、さらに {cap} を許可",
    "lift": "{rule} を続行",
    "pause": "{rule} を一時停止",
    "raise_chain": "あと {cap} 回続ける",
    "drop_chain": "連鎖を終了",
    "take_up": "もう一度試す",
    "profile": "プロファイル {choice} を使う",
    "yes": "はい",
    "yes_now": "はい、今すぐ一度実行する",
    "no": "いいえ",
    "arrived": "届きました",
    "give_up": "あきらめる",
}

HOLDS = {
    "paused": "{target} は一時停止中です",
    "retry": "{rule} はエラーのため再試行を待っています：{error}",
    "rule_gone": "設定からなくなった {rule} の作業が残っています",
}

NOTES = {
    "clock_forward": "マシンがスリープしたか、時計が進みました（{duration}）",
    "clock_back": "時計が {duration}戻されました",
    "recovered": "デーモンが異常終了していたため、中断された {count} 件の実行を再開しました",
    "restored": "データベースをバックアップから復元しました",
}

PIECES = {
    "everything": "全体",
    "open": "ヘルパーから結果が得られず、未解決の点：",
    "where": "ワークツリー：{folder}",
    "whose": "{rule} が ",
    "estimated": "{amount}（推定）",
    "late": "{duration}遅れ",
    "folded": "{count} 回分をまとめて実行",
    "comma": "、",
    "d": "{n}日",
    "h": "{n}時間",
    "m": "{n}分",
    "s": "{n}秒",
}

NAMES = {
    "fixed": "定期",
    "once": "1回のみ",
    "paced": "自動ペース",
    "tracker": "トラッカー",
    "active": "稼働中",
    "paused": "一時停止中",
    "held": "保留中",
    "sleeping": "休止中",
    "stopped": "停止",
    "finished": "終了",
    "archived": "アーカイブ済み",
    "damaged": "破損",
    "running": "実行中",
    "interrupted": "中断",
    "done": "完了",
    "nothing": "報告事項なし",
    "ask": "質問あり",
    "blocked": "進行不可",
    "failed": "失敗",
    "unclear": "結果不明",
    "lost": "会話が消失",
    "nothing new": "変化なし",
    "something new": "変化あり",
    "down": "ダウン",
    "could not check": "チェック失敗",
    "read": "読み取りのみ",
    "edit": "編集可",
    "full": "制限なし",
}

LABELS = {
    "mission": "内容",
    "when": "スケジュール",
    "next": "次回",
    "runs_per_day": "1日の回数",
    "cost": "費用",
    "agent": "エージェント",
    "folder": "フォルダ",
    "permissions": "権限",
    "check": "チェック",
    "results": "結果の通知",
    "urgent": "緊急",
    "to_stop": "止めるには",
    "state": "状態",
    "rounds": "実行回数",
    "last_check": "前回チェック",
    "alert": "アラート",
    "last_run": "前回の実行",
    "Now": "現在の状態",
    "Mission": "内容",
    "Answers": "これまでの回答",
    "Last result": "前回の結果",
    "Last error": "直近のエラー",
    "Notes": "メモ",
}

LOOPS = {
    "plan": "{id} のプラン（{kind}）",
    "loop": "ループ {id}（{kind}）",
    "paced": "完了するまで、間隔はエージェントが判断",
    "tracker": "ヘルパーを使い、間隔はエージェントが判断",
    "at_most_until": "最長で {moment}（{zone}）まで",
    "at_most_rounds": "最大{count}回",
    "tell_signal": "伝えることがあるとき（監視は異常時と復旧時）",
    "tell_always": "毎回",
    "tell_never": "質問と失敗のみ",
    "results": "{where} に、{tell}",
    "urgent": "通知を控える時間帯でも、すぐに知らせます",
    "check_down": "{what} がダウンまたは復旧したときだけエージェントを実行",
    "check_changed": "{what} が変わったときだけエージェントを実行",
    "check_command": "`{what}` に出力があるときだけエージェントを実行",
    "unprovided": "現在の設定では、このループを実行できません",
    "no_agent": "未選択",
    "model": "モデル {model}",
    "default_model": "既定のモデル",
    "profile": "プロファイル {profile}",
    "network_on": "ネットワークあり",
    "network_off": "ネットワークなし",
    "now": "今すぐ",
    "now_then": "今すぐ、その後 {times}",
    "unbooked": "予定なし",
    "one_run": "全部で1回",
    "own_number": "エージェントが判断",
    "no_cost": "実行履歴がないため見積もれません",
    "cost": "1回あたり約 {run}（このエージェントの最近の実行から推定）",
    "daily_cost": "1回あたり約 {run}、1日あたり約 {day}（このエージェントの最近の実行から推定）",
    "skipped": "{rounds}（ほかに {skipped} 回スキップ）",
    "no_run": "なし",
    "over_limit": "全ループの合計が約 {need} になる見込みで、{limit}（{cap}）を超えた分は保留されます",
    "file_title": "ループ {id}",
    "file_is_a_view": "このファイルはログから生成されるため、編集しても反映されません。{change}",
    "change_file": "変更するには config.toml の `[rules.{id}]` を編集してください。",
    "change_job": "変更は `autoloop job edit {id}`、一時停止とアーカイブは `autoloop job --help` を参照。",
}

CONFIRMING = {
    "warning": "警告：{warning}",
    "prompt": "作成しますか？ y（はい）、n（いいえ）、now（作成してすぐ1回実行）、または変更したい点：",
    "unchanged": "プランは変更していません：{error}",
    "not_made": "何も作成していません。",
    "made": "{id} を作成しました。",
    "daemon_down": "デーモンが動いていないため、{command} を実行するまでループは動きません。",
}

CADENCE = {
    "zoned": "{cadence}（{zone}）",
    "until": "{moment} まで",
    "at_most": "最大{times}",
    "once": "{moment} に1回",
    "moment": "{date}（{weekday}）{time}",
    "every": "{length}ごと",
    "between_units": "",
    "list_comma": "・",
    "list_and": "・",
    "rule": "{start} {every} {months} {weeks} {yeardays} {monthdays} {weekdays}{only} {times}",
    "weekdays": "{list}",
    "monthdays": "{list}",
    "yeardays": "年間の{list}の日",
    "weeks": "年間の{list}の週",
    "months": "{list}",
    "only": "（そのうち{list}のみ）",
    "start": "{date} から",
    "at": "{list}",
    "between": "{first}〜{last}",
    "many_between": "{first}〜{last} の間に{count}回",
    "nth": "{n}番目",
    "last": "最後",
    "nth_last": "最後から{n}番目",
    "nth_day": "{n}日",
    "last_day": "末日",
    "nth_last_day": "月末から数えて{n}日目",
    "nth_weekday": "第{n}{day}",
    "last_weekday": "最終{day}",
    "nth_last_weekday": "最後から{n}番目の{day}",
    "cron": "cron 式 `{expression}`",
    "workdays": "平日",
    "last_workday": "最後の平日",
    "hourly": "毎時{minute}分",
    "stepping": "{first}〜{last} の間、{every}",
}

COUNTS = {
    "second": ("{n}秒", "{n}秒"),
    "minute": ("{n}分", "{n}分"),
    "hour": ("{n}時間", "{n}時間"),
    "day": ("{n}日", "{n}日"),
    "week": ("{n}週間", "{n}週間"),
    "month": ("{n}か月", "{n}か月"),
    "year": ("{n}年", "{n}年"),
    "time": ("{n}回", "{n}回"),
}

EVERY = {
    "second": "毎秒",
    "minute": "毎分",
    "hour": "1時間ごと",
    "day": "毎日",
    "week": "毎週",
    "month": "毎月",
    "year": "毎年",
}

SHORT_WEEKDAYS = tuple("月火水木金土日")
WEEKDAYS = tuple(f"{day}曜日" for day in SHORT_WEEKDAYS)
MONTHS = tuple(f"{month}月" for month in range(1, 13))
