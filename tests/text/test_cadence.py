import pytest

from autoloop_core.model.schedule import Schedule
from autoloop_core.text.cadence import describe

NOW = 1804640400.0  # Wednesday 2027-03-10T10:00 in Tokyo


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("@every 60m", "every hour"),
        ("@every 90m", "every 1 hour 30 minutes"),
        ("@every 45d", "every 45 days"),
        ("@every 14d", "every 2 weeks"),
        ("@every 1.5s", "every 1.5 seconds"),
        ("@in 30m", "once, on Wed 2027-03-10 at 10:30"),
        ("@at 2027-03-12T16:00", "once, on Fri 2027-03-12 at 16:00"),
        ("@at 2027-03-12T16:00Z", "once, on Sat 2027-03-13 at 01:00"),
        ("30 9 * * 1-5", "at 09:30 on Monday through Friday"),
        ("0 18 L * *", "at 18:00 on the last day of every month"),
        ("RRULE:FREQ=YEARLY", "every year on the 10th day of the month in March at 10:00"),
        (
            "RRULE:FREQ=WEEKLY;INTERVAL=2;DTSTART=20270319T090000",
            "every 2 weeks on Friday at 09:00 from 2027-03-19",
        ),
        (
            "RRULE:FREQ=MONTHLY;BYDAY=2TU,-2FR",
            "every month on the 2nd Tuesday and the 2nd last Friday at 10:00",
        ),
        (
            "RRULE:FREQ=MONTHLY;BYMONTHDAY=-1,11,21",
            "every month on the 11th, 21st and last day of the month at 10:00",
        ),
        (
            "RRULE:FREQ=MONTHLY;BYDAY=SA,SU;BYSETPOS=1",
            "every month on Saturday and Sunday (only the 1st of them) at 10:00",
        ),
        ("RRULE:FREQ=DAILY;BYHOUR=9,17;BYMINUTE=0,30;BYSETPOS=1,4", "every day at 09:00 and 17:30"),
        ("RRULE:FREQ=DAILY;BYHOUR=1,2,3,4;BYMINUTE=0,30", "every day at 8 times between 01:00 and 04:30"),
        ("RRULE:FREQ=MINUTELY;INTERVAL=15;BYHOUR=9,10", "every 15 minutes between 09:00 and 10:45"),
    ],
)
def test_cadence(spec, words):
    assert describe(Schedule(spec, "Asia/Tokyo", NOW), "en") == f"{words} (Asia/Tokyo)"


@pytest.mark.parametrize(
    ("until", "times", "words"),
    [
        (NOW + 86400, None, "until Thu 2027-03-11 at 02:00"),
        (None, 1, "1 time"),
        (NOW + 86400, 3, "until Thu 2027-03-11 at 02:00, at most 3 times"),
    ],
)
def test_ends_are_given_in_the_zone(until, times, words):
    schedule = Schedule("@every 1h", "Europe/Paris", NOW, until, times)
    assert describe(schedule, "en") == f"every hour (Europe/Paris), {words}"


@pytest.mark.parametrize(
    ("spec", "japanese", "chinese"),
    [
        ("@every 90m", "1時間30分ごと", "每1小时30分钟"),
        ("@every 1d", "毎日", "每天"),
        ("@in 30m", "2027-03-10（水）10:30 に1回", "2027-03-10（周三）10:30 运行一次"),
        ("0 9 * * *", "毎日 09:00", "每天 09:00"),
        ("30 9 * * 1-5", "平日 09:30", "周一至周五 09:30"),
        ("0 9,18 * * 0,6", "毎週 土曜日・日曜日 09:00・18:00", "每周 星期六和星期日 09:00和18:00"),
        ("0 9 * * 7", "毎週 日曜日 09:00", "每周 星期日 09:00"),
        ("0 18 1,L * *", "毎月 1日・末日 18:00", "每月 1日和最后一天 18:00"),
        ("0 18 LW * *", "毎月 最後の平日 18:00", "每月 最后一个工作日 18:00"),
        ("0 9 * * 2#2,5L", "毎月 第2火曜日・最終金曜日 09:00", "每月 第2个星期二和最后一个星期五 09:00"),
        ("0 0 1 4 *", "毎年 4月 1日 00:00", "每年 4月 1日 00:00"),
        ("0 8 * 12 *", "毎年 12月 毎日 08:00", "每年 12月 每天 08:00"),
        ("*/15 * * * *", "15分ごと", "每15分钟"),
        ("5 * * * *", "毎時5分", "每小时的第5分"),
        ("*/30 9-17 * * 1-5", "平日 09:00〜17:30 の間、30分ごと", "周一至周五 09:00 至 17:30，每30分钟"),
        (
            "RRULE:FREQ=WEEKLY;INTERVAL=2;DTSTART=20270319T090000",
            "2027-03-19 から 2週間ごと 金曜日 09:00",
            "自 2027-03-19 起 每2周 星期五 09:00",
        ),
    ],
)
def test_cadence_in_japanese_and_chinese(spec, japanese, chinese):
    said = [describe(Schedule(spec, "Asia/Tokyo", NOW), language) for language in ("ja", "zh")]
    assert said == [f"{japanese}（Asia/Tokyo）", f"{chinese}（Asia/Tokyo）"]


@pytest.mark.parametrize("spec", ["0 9 13 * 5", "0 9 1-31 * 5", "0 9 */2 * 1", "*/7 * * * *"])
def test_cron_that_words_would_blur_is_shown_as_it_is(spec):
    assert f"`{spec}`" in describe(Schedule(spec, "Asia/Tokyo", NOW), "ja")
