"""The phrases that say when a meal is. They are looked for among other words, and must match no others."""

import re

from core.places.countries import countries_by_zone

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_HOURS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
NUMBERS: dict[str, float] = {word: number for number, word in enumerate(_HOURS, 1)}
NUMBERS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "a": 1, "an": 1}
NUMBERS |= {"half": 0.5, "half a": 0.5, "half an": 0.5, "a half": 0.5, "a couple": 2, "a couple of": 2}
NUMBERS |= {"a quarter of an": 0.25, "quarter of an": 0.25}

# People write EST and CET all year. Those that several zones share, such as CST and IST, are left out.
_ZONE_NAMES = {
    "UTC": "utc gmt",
    "Europe/London": "bst",
    "Europe/Berlin": "cet cest",
    "Europe/Athens": "eet eest",
    "America/New_York": "et est edt",
    "America/Chicago": "ct cdt",
    "America/Denver": "mt mst mdt",
    "America/Los_Angeles": "pt pst pdt",
    "Asia/Singapore": "sgt",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "Australia/Sydney": "aest aedt",
    "Pacific/Auckland": "nzst nzdt",
}
ZONES = {short: zone for zone, names in _ZONE_NAMES.items() for short in names.split()}
_REGIONS = {"uk": "bst", "eastern": "et", "central": "ct", "mountain": "mt", "pacific": "pt"}
ZONES |= {f"{region} time": ZONES[short] for region, short in _REGIONS.items()}
ZONES |= {f"{zone.rpartition('/')[2].replace('_', ' ').lower()} time": zone for zone in countries_by_zone()}

_HOUR_WORD = "|".join(_HOURS)
MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
WEEKDAY = "(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
_NTH = "(?:st|nd|rd|th)"
_AT = r"(?:at|around|about|by)\s+|[@~]\s?"

# After one of these words, or before one of those, a number is a price, a party's size or a rank.
_NO_AMOUNT_BEFORE = "".join(
    rf"(?<!{word}\s)"
    for word in (
        r"[$€£¥]",
        *(rf"\b{word}" for word in ("under", "over", "below", "than", "max", "top", "of", "to")),
        *(r"\bwe['’]re", r"\bwe\sare"),
    )
)
_NO_AMOUNT_AFTER = (
    r"(?!\s+(?:[$€£¥]|(?:dollars?|bucks|euros?|eur|usd|pounds?|quid|kr|kroner|yen|each|per|a\s+head|people"
    r"|persons?|guests?|of\s+us|friends|stars?|courses?|places|km|m|mi|miles?|mins?|minutes?|blocks?"
    r"|hours?|days?|weeks?|months?|times|price)\b))"
)
# "Afternoon tea", "sun dried", "the 5th floor".
_NO_COMPOUND = r"(?!\s+(?:tea|glory|markets?|clubs?|dried|terrace|roast|floor|street|avenue|ave)\b)"

_DELAY = rf"""
    in\s+(?:about\s+)?(?P<count>\d{{1,4}}(?:\.\d+)?|{"|".join(map(re.escape, NUMBERS))})
    (?P<and_half>\s+and\s+a\s+half)?
    (?:(?<=\d)|\s)(?P<unit>m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?|fortnight)(?:['’]?\s+time)?
    (?:(?P<and_half_after>\s+and\s+a\s+half)
      |(?:(?<=h)|\s(?:and\s)?(?=\d\d?\s?m))(?P<and_minutes>\d\d?)(?:\s?(?:m|mins?|minutes?))?)?"""
_DATE = rf"""
    (?P<iso>\d{{4}}-\d\d-\d\d)
    |(?:(?:the\s+)?(?P<day>\d\d?)(?:{_NTH}|\.)?\s?(?:of\s+)?(?P<month>{MONTH})
       |(?P<month_first>{MONTH})\.?\s?(?:the\s+)?(?P<day_second>\d\d?){_NTH}?(?!\s[ap]m\b))
     (?:,?\s+(?P<year>20\d\d))?
    |(?!24/7\b)(?P<numeric>\d\d?/\d\d?(?:/(?:20)?\d\d)?|\d\d?[.-]\d\d?[.-]20\d\d){_NO_AMOUNT_AFTER}
    |the\s+(?P<ordinal>\d\d?){_NTH}"""
_DAY = rf"""
    (?:(?P<weeks_on>a|one|two|three|four|[1-8])\s+weeks?\s+(?:from|on)\s+)?
    (?:(?P<today>today)|(?:later\s+(?=ton))?(?P<tonight>tonight|tonite)
    |(?P<tomorrow>(?:(?:the\s+)?day\s+after\s+)?(?:tomm?orr?ow|tmrw?|tmw|tomoz))
    |(?P<week>(?:next|this)\s+week|(?:the\s+)?week\s+after\s+next)
    |(?:(?P<next>next)\s+|coming\s+|the\s+(?=weekend))?
     (?:(?P<weekend>weekend)
       |(?P<weekday>{WEEKDAY})\.?))"""
_PERIOD = r"""
    (?P<meal>breakfast|brunch|lunch|dinner|supper)(?:\s?time)?
    |(?:in\s+the\s+|(?P<this>this)\s+)?(?P<period>morning|afternoon|evening|night)
    |(?:12\s?)?(?P<twelve>noon|midday|midnight)(?:-?ish)?
    |(?P<late>late)"""
_RANGE_END = r"""
    (?:\s?[-–]\s?|\s(?:to|till?|until|(?(between)and|(?!)))\s)
    (?P<end_hour>[01]?\d|2[0-4])(?:[:.]\d\d)?(?:\s?(?P<end_half>[ap])\.?m\.?)?"""
_ZONE = rf"""
    \s\(?(?P<zone>(?:utc|gmt)\s?[+-](?:1[0-4]|0?\d)(?::?[0-5]\d)?|{"|".join(map(re.escape, ZONES))}
      |(?:africa|america|asia|atlantic|australia|europe|pacific)/\w+)\)?"""
_CLOCK = rf"""
    (?:(?P<at>{_AT}|from\s+|(?P<between>between)\s+)|for\s+(?=\d\d?(?::|\s?[ap]\.?m\b))|(?<!\bfor\s){_NO_AMOUNT_BEFORE})
    (?:(?:a\s+)?(?P<offset>half|quarter|five|ten|twenty|(?:5|10|20|25)(?=\s+past))\s+(?P<side>past|to)\s+)?
    (?P<hour>[01]?\d|2[0-4]|\d\d(?=:)
      |(?:{_HOUR_WORD})(?(at)|(?(side)|(?=\s?(?:thirty|fifteen|[ap]\.?m\b|-?ish|o['’]?clock)))))
    (?:(?:[:.h]|(?=\d\d\s?[ap]m)|(?<=1[7-9]|2[0-3])(?=[03]0|[14]5)(?(at)|(?!)))(?P<minute>\d\d)|h
      |\s(?P<minute_word>thirty|fifteen))?
    (?:\s?o['’]?clock)?
    (?:(?:\s(?=[ap]\.?m))?(?P<half>[ap])(?:\.?m\.?)?)?
    (?:{_RANGE_END})?(?(between)(?(end_hour)|(?!)))(?:[\s-]?ish)?(?:{_ZONE})?{_NO_AMOUNT_AFTER}"""

TIME_WORDS = re.compile(
    rf"""(?<!\S)(?:
        (?:(?:{_AT})|(?:on|for)\s+)?
        (?:(?:right\s+)?(?P<now>now|asap)|{_DELAY}|(?:{_DATE}|{_PERIOD}|(?:this\s+)?(?:{_DAY})){_NO_COMPOUND})
        |{_CLOCK}
    )(?![^\s,])""",
    re.IGNORECASE | re.VERBOSE,
)

# Words that speak of time. Outside a phrase of TIME_WORDS they show that a time was not read whole.
_CALENDAR_WORD = rf"""
    (?:(?:next|last|this|that|another|some|any)\s+)?
    (?:weeks?|weekends?|weekdays?|fortnights?|months?|years?|yesterday|later|earlier|soon|sometime|someday
      |christmas|xmas|easter|payday|(?!may|mar\b){MONTH}|(?:mon|tues|wednes|thurs|fri|satur|sun)day(?:['’]?s)?
      |\d\d?{_NTH}{_NO_COMPOUND}|\d+(?:[:/]\d+)+\w*{_NO_AMOUNT_AFTER}|\d\S*[ap]m|[a-z]+\stime)
    |(?:next|in|of)\s+may|after\s+(?:next|that)"""
CALENDAR_WORDS = re.compile(rf"(?<!\S)(?:{_CALENDAR_WORD})(?![^\s,?!.])", re.IGNORECASE | re.VERBOSE)
