"""The phrases by which a question on the record says who, in what order, and what it asks for."""

import re

from core.question import Company, Sort, Subject


def phrases(pattern: str, before: str = r"\b", after: str = r"\b") -> re.Pattern[str]:
    """Compile alternatives that may be spread over lines. A space within a line stands for itself."""
    joined = "".join(line.strip() for line in pattern.split("\n")) if "\n" in pattern else pattern
    return re.compile(f"{before}(?:{joined}){after}", re.IGNORECASE)


def _ending(pattern: str) -> re.Pattern[str]:
    """Compile what may stand just before something, to be searched for in the text up to that."""
    return phrases(pattern, after=" $")


def in_full(line: str) -> str:
    """Write out the shorthand of chat."""
    return _SHORT.sub(lambda found: _SHORTHAND[found[0].lower()], line.replace("’", "'"))


_SHORTHAND = {
    **{f"{start}1": f"{start}one" for start in ("any", "some", "every")},
    **{"no1": "nobody", "ne1": "anyone", "sum1": "someone", "wat": "what", "wats": "whats", "wen": "when"},
    **{"wher": "where", "whr": "where", "wich": "which", "r": "are", "abt": "about", "bout": "about"},
    **{"b4": "before", "yday": "yesterday", "wknd": "weekend", "hav": "have", "hv": "have"},
    **{"ppl": "people", "grp": "group", "wbu": "what about", "rly": "really", "w/o": "without"},
}
_SHORT = phrases("|".join(_SHORTHAND), r"(?<![\w'&./-])", r"(?![\w'&/-])")

_GO = r"(?:go(?:es|ne|ing)?|went|been|visit\w*|eat\w*|ate|c[ao]me\w*|tried|try|had|hit|attend\w*|join\w*)"
_LIKE = r"(?:(?:lik|lov|enjoy|ador|rav)(?:e[sd]?|s|ing)|enjoy)"
_RATE = r"(?:rat(?:e[sd]?|ings?|er)|scor(?:e[sd]?|ers?)|stars|g[ai]ves?|given|review\w*|mark\w*)"
_NOT = r"(?:(?:had|have|has|did|do|does|was|were|is|are|ai)n'?t|not|never)"
_SOME = r"(?:[\w'-]+ ){0,6}?"  # a few words
_NUMBER = r"\d\d?|one|two|three|four|five|six|seven|eight|nine|ten"

# Who.
ME = phrases(r"i(?:'?ve|'?m|'d)?|me|my(?:self| own)?|mine|personal(?:ly)?")
NOBODY = phrases(r"(?:none|neither) of (?:us|you|my friends)|no ?(?:body|one)")
US = phrases(
    rf"""{NOBODY.pattern}|(?:(?:any|all|each|one|some|either|both) of )?us|you (?:lot|guys)|we(?:'?ve|'re|'d)?
    |ours?(?: own)?|(?:every|any|some)(?:one|body)(?:'?s)?|people|who(?:'?s|m|se)?
    |(?:the |this |our )?(?:group|gang|crew|team|squad|server)(?:'?s)?"""
)
FRIENDS = phrases(
    r"(?:any of )?(?:my |the |our )?(?:friend|mate|pal)s?'?|the others|(?:(?:any|every|some)\w+|who) else"
)
ASKING = phrases(
    r"(?:wh(?:at|ere|ich|en|o|y)(?:'?s)?|how|(?:did|has|have|does)(?= (?!been|to|an?)\w))\b[^,.;!?]*",
    after="",
)
"""The clause that asks."""
HE_OR_SHE = phrases(r"s?he(?:'?s)?|hi[sm]|hers?")
ASIDE = phrases(
    r"""(?:show|tell|remind|give|read|help|let|get|find|send|list) (?:me|us)(?! and)|(?:near|close to) us
    |(?:can|could|may|should|shall) (?:i|we)|(?:i|we) (?:should|ought to|must)
    |i(?:'d| would) like to|i want to (?:know|see|go back)
    |i(?:'?ve| have)? (?:\w+ly )?(?:forg[eo]t\w*|wonder\w*|(?:can|don)'?t re\w+|think(?! of| about)|know|need)
    |i'?m (?:going|heading|off|at|in|trying)|i (?:am |do )?(?:not|cannot|can'?t) (?:\w+ ){0,5}
    re(?:member|call)"""
)
"""Words in which "me" or "we" is not whom the question is about."""
AND = phrases(r",? ?(?:and|or|nor|&|\+|,|vs\.?|versus) ?", "", "")
EITHER = phrases(r"or|either|vs|versus|compare\w*")
ANYONE = phrases(r"(?:any|some)(?:one|body)|(?:any|each|one) of|every(?:one|body)|people|who|whose")
EVERYONE = phrases(
    r"""both|(?:we|us|you)(?:'?ve| have)? all|all (?:of )?(?:us|\w+ of us|(?:our |\w+ )+[\w-]*lists)
    |every(?:one|body)'?s [\w -]*list\b|every(?:one|body) (?:has|wants?|l[io][kv]e[sd]?|c[ao]me|was|went)
    |(?:has|does|did|where) every(?:one|body)(?= been| want| like| love| come| tried)
    |every list|overlap\w*|in common|shared?|match(?:es)?|whole(?= group| gang| crew)|agree(?: on)?"""
)
WE_WITH = phrases(r"(?:we|us) \w+ (?:\w+ )*with")
WE_BOTH = phrases(r"we(?:'?ve|'re| have| are)? (?:both|two)|(?:both|the two) of us")

# Who has not been.
HAS_NOT = phrases(
    rf"""(?:'?s)?(?: (?:still|have|has|had|did|was|were|are|both|all))* (?:{_NOT}|yet to|miss(?:ed)?|skipped)
    (?! (?:\w+ )?{_LIKE}\b)(?: (?:ever|yet))*""",
    before="",
)
NOT_BEFORE = _ending(rf"(?:{_NOT}|without|except|neither|new (?:to|for))(?: by| on| in)?")
ONLY = _ending(r"only(?: by)?")
A_WHILE = phrases(r"(?:in|for) (?:a (?:long )?(?:while|time)|ages|weeks|months)|lately|recently")
NEW = phrases(r"new|for the first time|discover\w*")

# What is asked.
LISTS = phrases(
    r"""(?:want(?:s|ed|ing)?|wanna|wish(?:es)?|meaning|keen|dying|itching|hoping)[- ](?:to[- ])?
    (?:try|go(?! back)|visit|eat)(?:[- ]lists?)?|to[- ](?:try|do)(?:[- ]lists?)?
    |(?:wish|bucket|hit|want)[- ]?lists?|sav(?:e[sd]?|ing)|bookmark\w*|most wanted|lists
    |(?:(?<=my )|(?<=our )|(?<=s )|(?<=her )|(?<=their )|(?<=every )|(?<=whose ))list(?! of)
    |on(?= (?:mine|ours|hers|his(?! own))\b)"""
)
BEFORE_LIST = phrases(r"(?: (?:both|all|have|has|had|still|also|been|own|got|do|does))* ?", "", "")
HAS_TRIED = phrases(rf"been(?! \w+ing)|went|gone|visited|tried|eaten|ate|done|{_LIKE}|{_RATE}|new to|tips?")
SUBJECTS = {  # where a line has several, the first counts, as with the sorts
    Subject.TIPS: phrases(r"tips?|tipped|advices?|pointers?"),
    Subject.CUISINES: phrases(r"cuisines?(?!:)|(?:kind|type|sort)s? of (?:food|place|restaurant)s?"),
    Subject.PEOPLE: phrases(
        rf"""(?:who(?:'?s|m)?|which (?:of us|of my friends|friend|person|one of us))
        (?= {_SOME}(?:most|more|least|fewest|highest|lowest|harshest|toughest|strictest|pickiest)\b)
        |(?<!est )(?<!best )average {_RATE}|how many \w+ (?:has|have|did) (?:each|every)\w*"""
    ),
}
SORTS = {
    Sort.WORST: phrases(
        rf"""worst|lowest|bottom|hate[sd]?|dislike[sd]?|disappoint\w*|flops?|harshest|toughest|strictest
        |pickiest|bad(?:ly)?|poorly|low|avoid|least (?:fav\w+|{_LIKE})|(?:{_LIKE}|{_RATE}) (?:the )?least
        |{_NOT} (?:\w+ )?{_LIKE}"""
    ),
    Sort.DISPUTED: phrases(r"disagree\w*|divi(?:sive|de[sd]?)|controversial|split|differ(?:ed|s)?"),
    Sort.SHARED: phrases(r"most (?:people|of us)"),
    Sort.FEWEST: phrases(r"fewest|(?<!at )least(?: often)?"),
    Sort.MOST: phrases(
        rf"""most[- ](?:often|visit\w*|frequent\w*|times|popular|common|eaten|places|meals|outings)
        |regulars?|usual|go-tos?|keeps? (?:going|coming)|{_GO}(?! {_SOME}(?:{_LIKE}|{_RATE}|generous)\b)
        (?= (?:\w+ ){{0,4}}(?:most|more)\b(?! recent| than| highly))"""
    ),
    Sort.BEST: phrases(
        rf"""bests?|top|fav(?:ou?rite|e)?s?|highest|highly|greatest|generous|number one|leaderboard|rank\w*
        |winners?|(?<!something )(?<!places )(?<!place )(?<!somewhere )(?<!looking ){_LIKE}"""
    ),
    Sort.EARLIEST: phrases(r"(?<!for the )first|earliest|oldest"),
    Sort.LATEST: phrases(r"last|latest|newest|(?:most )?recent|most recently"),
}
LIKES = phrases(_LIKE)
WHO_CAME = phrases(
    r"""who(?: all| else)? (?:came|went|showed|turned|joined|attended|was (?:there|at))
    |(?:who|any\w+)(?: \w+){0,3} with(?= (?:me|us|him|her)\b|\W*$)"""
)
COMPANY = {
    Company.APART: phrases(r"alone|solo|on (?:my|his|her|their|our) own|by (?:my|him|her|them)sel\w+"),
    Company.OUTINGS: phrases(
        r"""outings?|together|as a group|(?:group|team) (?:meal|dinner|lunch|night|trip)s?|miss(?:ed)?
        |skip(?:ped)?|with(?= (?:us|me|the group)\b|\W*$| (?:the )?most)
        |who(?: all| else)? (?:came|showed|turned|joined|attended|was (?:there|at))"""
    ),
}
ONE_MEAL = phrases(r"when(?:'?s)?|what (?:day|date)|how (?:long|often|many times)|last (?:time|meal|visit)")
DISTINCT = phrases(r"places|restaurants|spots|joints|tried|different|everywhere|both|where (?:has|have)")
SAYS = phrases(r"sa(?:y|id)|wr[io]te|written|note[sd]?|order(?:ed)?|mention\w*|comment\w*|dish")
TOLD = phrases(r"sa(?:y|ys|id)|mention\w*|t(?:old|ell) (?:us|me) to|warn\w*")
OPEN = phrases("open")
PAST = phrases(r"did|was|were|went|ate|eaten|had|been|tried|rated|gave|came|visited|about|last")
MAY_BE_AHEAD = phrases(
    r"(?:on |for )?(?:today|tonight|(?:this |the )?(?:(?!yester)\w+day|weekend|evening|afternoon))(?: night)?"
)

STARS = phrases(
    r"""(?:(?:(?P<least>at least)|(?P<most>at most)|(?P<over>over|above|(?:more|higher|better) than)
    |(?P<under>under|below|(?:less|lower|worse) than)) )?(?:an? )?
    (?<![\w.,$])(?P<number>[1-4][.,]5|[1-5](?:\.0)?|one|two|three|four|five)
    (?P<unit>(?<!one)s\b|/5|[- ]?(?:stars?\b|[★⭐*]))?
    (?:(?P<up>\+| (?:or|and) (?:more|above|higher|better|up|over))
    |(?P<down> (?:or|and) (?:less|below|lower|worse|under)))?(?: stars?)?""",
    before="",
    after=r"(?![.,]\d|\w|(?: or more)? ?(?:km|m|mi|miles?|times|visits|of|people|friends|lists?)\b)",
)
BEFORE_STARS = phrases(r"(?:g[ai]ve|given|rated?|scored?)(?: \w+)? ", after="$")
TIMES = phrases(
    rf"""(?:(?P<over>more than|over) |(?P<only>only|just|exactly) (?:\w+ ){{0,3}}|at least )?
    (?<!it )(?<!them )(?:(?P<word>once|twice)|(?P<count>{_NUMBER})(?: or more)? (?:times|visits))(?: or more)?
    |(?:multiple|several) times|repeat(?:s|ed)?|revisit\w*|returned
    |(?:gone|went|been) back(?! (?:to )?(?:the )?most)"""
)
HEADS = phrases(
    rf"""(?:(?P<over>more than|over) |(?P<only>only|just|exactly) (?:by )?|at least |
    (?<!all )(?<!the )(?!one ))(?P<count>{_NUMBER}|several|multiple)(?: or more)?
    (?= of us| of my friends| people| person| friends| lists)"""
)

# Whether it is about the place that was last spoken of.
THERE = phrases(
    r"(?<!\bis )(?<!\bare )(?<!over )there(?!['’]s| is| are| any)|(?:to|liked?|rated?|is|g[ai]ve|tried) it"
)
OF_MANY = phrases(
    r"where|(?:which|what) (?:\w+ )?(?:place|spot|restaurant|one)|all|places|tips (?:has|have|did)"
)

# Around a name, and before the words of a request.
BEFORE_NAME = _ending(
    r"at|to|about|of|on|for|g[ai]ve|rated?|like|visit(?:ed)?|tr(?:y|ied)|is|was|or|and|l[io][kv]ed?|saved?"
)
BEFORE_SPOT = _ending(r"near|(?:close|next|similar) to|around|than|(?:places?|something|somewhere) like")
PREPOSITION = _ending(r"(?:in|on|around|by|or|and)(?: the)?")

FILLER = phrases(rf"(?:{_NUMBER})(?= best| fav| worst)|how (?:many|much|often|long)|so far|(?:of )?all.time")
_PLAIN = """
according ago already altogether among anymore attend attended average based bot breakdown called came check
comment comments compare complete count currently date dates day days diary different dinecast dined dinner
dinners done drank drink entire entries entry everything everywhere exactly far found full gave gimme given
gives goes gone happen happened history hit hits joined joint joints keep kept lately leave left lemme lists
log logged long lunch lunches made many meals mention mentioned mentions met name note noted notes number
often opinion opinions ones overall own past people per personally picks pull rate rated rates rating ratings
read recall recap recently recommended recommends record remember remind review reviewed reviews said say says
score scored scores see showed since star stars taken thought times took total tried trip trips turned used
verdict view visit visited visiting visits whens whom whose why write written wrote yet"""
PLAIN_WORDS = frozenset(_PLAIN.split())
"""The words of such questions that ask for no kind of place, beside the stop words of any request."""

_KEY = """january february march april june july august september october november december christmas
yesterday favourite favourites favorite favorites highest lowest worst history together outing outings group
everyone anyone which where month weekend recent recently havent hasnt wishlist"""
KEY_WORDS = (*_KEY.split(), *sorted(PLAIN_WORDS))
"""The words that a slip of the finger is corrected to."""
