import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.readers.markup import plain, without_notices


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("CO<sub>2</sub> and <i>E. coli</i>", "CO2 and E. coli"),
        ("&lt;i&gt;E. coli&lt;/i&gt; &amp;amp; IL-1&beta; &#x3b1;", "E. coli & IL-1β α"),
        ("<h4>Aim</h4>Gout.<h4>Results:</h4>Pain.", "Aim: Gout. Results: Pain."),
        ("<jats:title>Abstract</jats:title><jats:p>Gout</jats:p>", "Gout"),
        ('<p class="a">nyeri<br/>dada</p>', "nyeri\ndada"),
        (r"$\beta$-catenin and $Ca^{2+}$", "β-catenin and Ca2+"),
        ("[No abstract available]", ""),
        ("N/A", ""),
        ("<style>p {}</style><p><o:p>Gout</o:p><!-- x --><img src=a.png alt></p>", "Gout"),
        ("<table><tr><td>Gout</td><td>toe</td></tr></table>", "Gout\ntoe"),
        ("[b]Gout[/b][img]a.png[/img] in a [url=http://a.example]toe[/url]", "Gout in a toe"),
    ],
)
def test_what_a_person_sees(written, seen):
    assert plain(written) == seen


@pytest.mark.parametrize(
    "text",
    [
        "Hb <8 g/dL and ferritin >10",
        "a<b and c>d, or x<i>y",
        "R&D, H&E; p&note q",
        "from $5 to $6",
        "groups [a] and [b]",
        "Na",
        "No abstract reasoning was seen",
    ],
)
def test_plain_text_loses_nothing(text):
    assert plain(text) == text


@given(st.text("ab <>=8&;\"'é", max_size=30).filter(lambda text: "&" not in text))
def test_escaped_text_comes_back(text):
    assert plain(html.escape(f"x{text}x")) == f"x{text}x"


@pytest.mark.parametrize(
    "abstract",
    [
        "{} © 2020, The Author(s).",
        "{} Copyright © 2019 A Press. All rights reserved.",
        "{} (C) 2009 A Society. Published by A Press Ltd.",
        "{} Copyright 2023 Lee et al.",
        "{} This article is protected by copyright. All rights reserved.",
        "{} (PsycInfo Database Record (c) 2021 APA, all rights reserved)",
        "{}(ABSTRACT TRUNCATED AT 250 WORDS)",
        "{} [ABSTRACT FROM AUTHOR] Copyright of Joints is the property of A Press.",
        "{} Copyright of Joints is the property of A Press and may not be copied.",
        "{} 2020 Example Ltd. All rights reserved.",
        "{} Â© 2020 Example Ltd.",
        "{} Published by A Press. This work is written by employees and is in the public domain.",
        "© 2016 Example Ltd. {}",
        "© 2016 Example Ltd {}",
        "© 2016 {}",
        "© 2017 The Authors. Published by Example Inc. All rights reserved. {}",
    ],
)
def test_notices_go(abstract):
    text = "Gout is common. It hurts."
    assert without_notices(abstract.format(text)) == text


@pytest.mark.parametrize(
    "abstract",
    [
        "We gave the Pain Scale© to all. It worked.",
        "Groups: (a) 10 men, (b) 20 women. (c) 2000 children were added.",
        "We used REDCap © 2019 to collect data. Risk fell.",
        "We searched widely. Published by May 2020, 12 trials met the criteria.",
        "Sharing is hard. Copyright law limits it.",
    ],
)
def test_what_only_resembles_a_notice_stays(abstract):
    assert without_notices(abstract) == abstract
