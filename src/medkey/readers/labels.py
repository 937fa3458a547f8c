"""The words with which journals label the parts of an article, in English and Indonesian."""

import re


def _label(words: str) -> re.Pattern[str]:
    """Match a label that stands alone, or runs in before punctuation or a capital."""
    return re.compile(
        rf"\W{{0,2}}(?:(?:\d{{1,2}}|[IVX]{{1,4}})\W{{1,3}})?(?=[A-Za-z])(?i:{words})"
        r"(?![\s.…·]+(?:\d+|[ivx]+)$|\s*(?:\. ?\.|…))"  # not an entry in a table of contents
        r"(?:\s*$|\s*[:.—–|]\s*|\s+(?=[^a-z\s]))"
    )


def _spaced(word: str) -> str:
    return " ?".join(word)


ABSTRACT = _label("|".join(map(_spaced, ("abstract", "summary", "abstrak", "resumen"))))
KEYWORDS = re.compile(
    rf"\W{{0,2}}(?=[KI])(?i:{_spaced('keyword')}(?: ?s)?(?: and phrases)?|key-words|index terms"
    r"|key indexing terms|kata[ -]kunci)(?:\s*$|\s*[:.—–|-]\s*|\s+(?!(?:were|was|are|is|and|used"
    r"|for|in|of|such|included?|search\w*|that|to|related)\b))"
)
INTRODUCTION = _label("introduction|background|pendahuluan|introducción|main (?:article )?text")
ABSTRACT_PART = _label(
    r"(?:background|introduction|context|importance|rationale|objectives?|objective\(s\)|aims?|purpose"
    r"|(?:study |trial )?design|settings?|participants|patients|subjects|interventions?"
    r"|materials?|methods?|methodology|(?:main )?outcomes?(?: measures?)?|measurements|results?"
    r"|(?:principal )?findings|discussion|conclusions?|interpretation|significance|limitations"
    r"|case (?:presentation|report))(?: ?(?:and|&|/) ?\w+)?"
)
REFERENCES = re.compile(
    r"\W{0,2}(?:\d{1,2}\W{1,3})?(?=[A-Z])"
    rf"(?i:{_spaced('reference')}(?: ?s)?(?: and notes| cited| list)?|bibliography"
    r"|(?:literature|works) cited|daftar (?:pustaka|rujukan)|referensi|referencias)\W*$"
)
BACK_MATTER = _label(
    r"acknowledge?ments?|funding(?: sources?| information| statement)?|financial \w+(?: and \w+)?"
    r"|(?:declarations? of )?(?:conflicts? of|competing|conflicting) interests?(?: statement)?"
    r"|declarations?(?: of interests?)?|disclosures?(?: statement)?|contributors"
    r"|(?:credit )?author(?:s|ship)?\W{0,2}s? ?(?:contributions?|information|details|affiliations)"
    r"(?: statement)?|(?:data|code) (?:availability|sharing)(?: statement)?|orcid(?: ids?)?"
    r"|availability of data(?: and materials?)?|publisher\Ws note|(?:list of )?abbreviations"
    r"|(?:patient )?consent (?:for publication|to participate)|provenance and peer review"
    r"|ethics approval and consent to participate|sources? of (?:support|funding)"
    r"|ucapan terima kasih"
    r"|(?:supplementary|supporting|additional) (?:materials?|information|data|files?)"
)
CAPTION = re.compile(
    r"(?:(?i:supplementary) )?(?=[A-Z])"
    r"(?i:t ?a ?b ?l ?e|f ?i ?g ?u ?r ?e|fig\.?|scheme|tabel|gambar)"
    r"[ -]?(?:S?\d+|[IVX]+)(?:\s*$|\s*[:.|—–-](?!\d)|\s+(?=[A-Z(]))"
)
NOTE = re.compile(
    r"^\W{0,2}(?:\w )?(?:(?:address (?:for )?|for )?correspond(?:ence|ing author)|e-?mail"
    r"|(?:received|accepted|revised|published)(?: online| on| for publication)?\W+(?:\w+\W+)?\d"
    r"|(?:how )?to cite|(?:please )?cite this|citation:|copyright\b|doi\b|https?:|www\."
    r"|(?:academic |handling )?editor:|(?:edited|reviewed) by\b|downloaded from|article history"
    r"|a ?r ?t ?i ?c ?l ?e i ?n ?f ?o|full list of author|open access$|continued (?:on|from)\b)"
    r"|©|creative ?commons|all rights reserved|open.access article|\w@\w[\w-]*\.\w|\be?issn\b"
    r"|contributed equally",
    re.IGNORECASE,
)
INSTITUTION = re.compile(
    r"\b\d?(?:Depart[ae]ment|Universi|Institut|Hospital|School|College|Faculty|Division|Cent(?:er|re)"
    r"|Laborator|Fakultas)"
)
CITED_WORK = re.compile(
    r"\b(?:19|20)\d\d[a-z]?(?: \w{3}(?: \d+)?)? ?[;,] ?\d+ ?[:(,]|\d ?[:,] ?e?\d+ ?[–-] ?\d+ ?[.(]"
    r"|\((?:19|20)\d\d[a-z]?\)\.? ?[A-Z\d]|\bdoi[:.]|\b[A-Z][a-z]+,? [A-Z]\.? ?(?:[A-Z]\.?)?,"
    r"|\bpp\. ?\d|\bvol\. ?\d"
)
NUMBERED_WORK = re.compile(r"\[?\d{1,3}[.\]]? ?[A-Z].{10,400}\b(?:19|20)\d\d[a-z]?\b", re.DOTALL)
RUN_IN_KEYWORDS = re.compile(r"(?<=\.) (?=K)(?i:key ?words?|kata kunci) ?[:—] ?")
ARTICLE_TYPE = re.compile(
    r"(?:(?:original|research|review|regular|full.length|short|brief) (?:article|paper|research"
    r"|report|communication)|review|article|case report|clinical study|editorial)\n(?-i:(?=[A-Z]))",
    re.IGNORECASE,
)
