"""The request as the tables see it, with the way back to what the person wrote."""

import re
import unicodedata
from typing import NamedTuple

ADDRESS, LITERAL = "\ue000", "\ue001"
_ADDRESS = re.compile(r"https?://[!#-;=?-_a-~]*[\w/=#&%+~-]", re.ASCII | re.IGNORECASE)
_LITERAL = re.compile(
    r'"[^"]{0,300}"|`[^`]{0,300}`|“[^”]{0,300}”|「[^」]{0,300}」|(?<!\w)\'[^\']{1,300}\'(?!\w)'
    r"|(?<!\S)[~.]?/[\w./-]*\w|(?<![\w./-])[\w./-]{1,99}\.(?:py|sh|md|ya?ml|json|toml|txt|log|csv|sql)\b",
    re.ASCII,
)
_PLAIN = str.maketrans("、。\n’〜—–", ",;;'~--")
_TRADITIONAL_THEN_SIMPLIFIED = """
時时 點点 鐘钟 週周 個个 間间 兩两 後后 號号 禮礼 從从 開开 這这 來来 過过 現现 確确 認认 無无 請请
幫帮 訴诉 報报 異异 問问 題题 變变 發发 給给 檢检 執执 總总 計计 約约 東东 紐纽 倫伦 歲岁 輪轮 為为
換换 設设 當当 內内 續续 蹤踪 積积 調调 長长 務务 達达 態态 線线 網网 頁页 掛挂 斷断 據据 則则 沒没
響响 靜静 擾扰 結结 選选 頻频 節节 決决 著着 別别 還还 會会 與与 並并 經经 將将 對对 於于 錄录 試试
動动 啟启 創创 詢询 讓让 隻只 該该 錯错 誤误 敗败 況况 說说 聲声 導导 連连 訪访 議议 準准 業业 衹只
佈布 區区 裡里 麼么 樣样 幾几 數数 遠远 終终 雙双 單单 頭头 屆届 視视 監监 關关 觀观 隨随 條条 鬧闹
灣湾 爾尔 磯矶 舊旧 聯联 須须 徵征 複复 復复 緩缓 臺台
暫暂 刪删 歸归 檔档 顯显 歷历 記记 狀状 進进 詳详 運运 繼继 環环 緊紧 級级 謝谢 煩烦 嗎吗 閉闭 讀读
氣气 匯汇 彙汇 備备 詞词 簡简 體体 標标 剛刚 統统 庫库 聞闻 郵邮 價价 馬马 盡尽 儘尽
"""
_SIMPLIFIED = {ord(pair[0]): pair[1] for pair in _TRADITIONAL_THEN_SIMPLIFIED.split()}


class Folded(NamedTuple):
    """`text` is lower case and half width, with each address or quotation as one placeholder."""

    written: str
    text: str
    origins: tuple[int, ...]
    script: str

    def source(self, start: int, end: int) -> str:
        return self.written[self.origins[start] : self.origins[end]]


def fold(written: str, script: str | None = None) -> Folded:
    letters = _letters(written)
    script = script or _script("".join(letter for letter, _ in letters))
    kept = [pair for place, pair in enumerate(letters) if script == "en" or not _is_padding(letters, place)]
    text = "".join(letter for letter, _ in kept)
    origins = (*(origin for _, origin in kept), len(written))
    return Folded(written, text.translate(_SIMPLIFIED) if script == "zh" else text, origins, script)


def comparable(text: str) -> str:
    """For finding one text in another, whatever their width, case or kind of Han characters."""
    return unicodedata.normalize("NFKC", text).lower().translate(_SIMPLIFIED)


def _letters(written: str) -> list[tuple[str, int]]:
    letters: list[tuple[str, int]] = []
    place = 0
    while place < len(written):
        if match := _ADDRESS.match(written, place) or _LITERAL.match(written, place):
            letters.append((ADDRESS if match.re is _ADDRESS else LITERAL, place))
            place = match.end()
            continue
        for letter in unicodedata.normalize("NFKC", written[place]).lower().translate(_PLAIN):
            if not letter.isspace():
                letters.append((letter, place))
            elif letters and letters[-1][0] != " ":
                letters.append((" ", place))
        place += 1
    return letters


def _script(text: str) -> str:
    if re.search("[ぁ-ゖァ-ヺ毎曜]", text):
        return "ja"
    return "zh" if re.search("[一-鿿]", text) else "en"


def _is_padding(letters: list[tuple[str, int]], place: int) -> bool:
    """A space between Latin and Han text is typography: 每 20 分钟."""
    if letters[place][0] != " " or place + 1 == len(letters):
        return False
    return (letters[place - 1][0] < "\u3000") != (letters[place + 1][0] < "\u3000")
