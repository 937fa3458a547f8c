"""Which mentions a text denies. A mention stands in square brackets."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.meaning.negation import denied
from medkey.text.tokens import tokenize

DENIED = {
    "en": [
        "No [chest pain], but palpitations persist.",
        "[No chest pain] today.",
        "She denies [fever], [chills], [night sweats] or [weight loss].",
        "There was no evidence of [pulmonary embolism] or [DVT].",
        "No [shortness of breath], [cough] or [wheezing].",
        "I don't have a [fever].",
        "i dont have [asthma] or [eczema]",
        "I haven’t had any [side effects].",
        "I have NO [pain].",
        "I no longer get [migraines].",
        "It didn't give me [nausea].",
        "I'm not [pregnant].",
        "The doctor said it wasn't [shingles].",
        "No [sleep problems] and no [loss of appetite].",
        "Adults without [diabetes] received metformin.",
        "None of the patients developed [thrombosis].",
        "There was no history of [myocardial infarction] ([MI]).",
        "[Bleeding] was not observed.",
        "[Rubella] and [measles] were negative.",
        "He is [HIV] negative.",
        "The swab was negative for [influenza].",
        "They ruled out [appendicitis].",
        "Pt c/o cough w/o [hemoptysis].",
        "[Allergies]: none.",
        "NO [PLEURAL EFFUSION].",
        "She had neither [fever] nor [cough].",
        "I do not have [asthma] nor [eczema].",
        "There was no pain on walking, nor any [swelling].",
    ],
    "id": [
        "Tidak [demam], tapi tidak bisa tidur.",
        "[Tidak demam], tapi tidak bisa tidur.",
        "anak sy batuk tp [gk demam]",
        "[perutnya ga sakit] kok",
        "tdk ada [mual] atau [muntah]",
        "benjolannya tidak terasa [nyeri] / [gatal]",
        "pilek tanpa disertai [demam] dan [batuk]",
        "saya tidak punya riwayat [asma]",
        "saya tidak [diabetes]",
        "kata dokter bukan [tipes]",
        "blm pernah kena [cacar air]",
        "hasilnya [HIV] negatif",
        "saya tidak sedang [hamil]",
        "saya tidak minum [parasetamol]",
        "[demamnya] sudah tidak ada",
        "selain itu [tidak ada keluhan].",
        "mual tidak ada, [pusing] juga enggak.",
        "perut kembung tapi [BAB lancar]",
    ],
}
PRESENT = {
    "en": [
        "No chest pain, but [palpitations] persist.",
        "No fever. [Cough] for a week.",
        "No fever, [headache] for three days.",
        "No fever and the [cough] is worse.",
        "I [can't sleep].",
        "I can't [sleep] without [zolpidem].",
        "I have [no appetite], [nausea] and [vomiting].",
        "I have no [energy].",
        "I haven't had a [period] since May.",
        "There is no [improvement] in the [rash].",
        "No change in the [rash].",
        "He had not only [fever] but also a cough.",
        "I am not sure if it is [asthma].",
        "[Aspirin] is not associated with [stroke].",
        "There was no significant difference in [mortality].",
        "Children with or without [asthma] took part.",
        "Adults without diabetes received [metformin].",
        "No nausea from [metformin].",
        "She has [migraine without aura].",
        "I never had [acne] before this pill.",
        "If there is no [fever], wait.",
        "Do not take [aspirin].",
        "The [pain] has not gone.",
        "[Sepsis] cannot be ruled out.",
        "We could not rule out [sepsis].",
        "The [MRI] was negative.",
        "NO [synthase] rose.",
        "Nothing helped; not [Tylenol] nor [ibuprofen].",
        "Neither [aspirin] nor [naproxen] helped.",
        "I have no [side effects] except [nausea].",
        "The [anxiety] was not present before the pill.",
        "I may have a [UTI] and ive not found anything that helps.",
        "I don't get [nausea] unless I travel.",
        "I am not completely [numb].",
        "His [echocardiogram] was negative.",
        "The no-[reflow] phenomenon is common.",
    ],
    "id": [
        "Tidak demam, tapi [tidak bisa tidur].",
        "tidak bisa [tidur]",
        "[tidak nafsu makan] dan [tidak haid]",
        "tidak ada [nafsu makan]",
        "[batuk tidak sembuh] juga",
        "[batuk] tidak sembuh, [pilek] belum hilang",
        "[batuk tidak berdahak]",
        "[perut] tidak sakit",
        "tidak demam tapi [batuk]",
        "[tidak demam tapi batuk] terus",
        "tidak ada perubahan pada [jerawat]",
        "[gak enak badan] dan [bab tidak lancar]",
        "tidak hanya [demam], bukan cuma [batuk]",
        "tidak terlalu [sakit]",
        "gimana biar gak [mual]",
        "ini berbahaya atau tidak [benjolan] saya",
        "saya tidak tahu ini [asma] atau bukan",
        "saya [belum hamil] juga",
        "sering [pikiran negatif]",
        "bagaimana agar [BAB lancar]?",
        "[BAB] lancar",
        "[melihat bayangan yang tidak ada wujudnya]",
        "saya [tidak ada niat] bekerja",
        "saya tidak terkena [gangguan mental] kan?",
        "tiada hari tanpa [jerawat]",
        "ada gejala negatif [insomnia]",
        "saya [tidak punya mood] untuk makan",
        "[ubun-ubun tidak berdenyut]",
        "saya gak [depresi] kan dok?",
        "supaya saya bisa kembali normal lagi dan tidak [mual]",
    ],
}


def verdicts(marked, language):
    """For each bracketed mention of each text, whether it is denied."""
    tokens = tokenize([re.sub(r"[\[\]]", "", text) for text in marked], language)
    spans = [
        (offset + found.start() - 2 * at, offset + found.end() - 2 * at - 2)
        for text, offset in zip(marked, tokens.offsets, strict=False)
        for at, found in enumerate(re.finditer(r"\[.*?\]", text))
    ]
    return denied(tokens, tokens.start.searchsorted(spans).tolist())


def cases(table):
    return [(language, text) for language, texts in table.items() for text in texts]


@pytest.mark.parametrize(("language", "text"), cases(DENIED))
def test_a_denial_is_seen(language, text):
    assert verdicts([text], language) == [True] * text.count("[")


@pytest.mark.parametrize(("language", "text"), cases(PRESENT))
def test_a_complaint_is_never_denied(language, text):
    assert verdicts([text], language) == [False] * text.count("[")


@pytest.mark.parametrize("language", DENIED)
@given(data=st.data())
def test_a_verdict_is_the_same_in_any_batch(language, data):
    texts = data.draw(st.lists(st.sampled_from(DENIED[language] + PRESENT[language]), min_size=1))
    assert verdicts(texts, language) == [v for text in texts for v in verdicts([text], language)]


def test_a_scope_ends_with_its_text():
    assert verdicts(["[He] said no", "[fever]", "[HIV]", "negative"], "en") == [False] * 3


@pytest.mark.parametrize("language", DENIED)
@given(data=st.data())
def test_any_jumble_of_cues_gets_verdicts(language, data):
    words = re.findall(r"\w+|\W+", " ".join(DENIED[language] + PRESENT[language]))
    tokens = tokenize([" ".join(data.draw(st.lists(st.sampled_from(words))))], language)
    assert len(denied(tokens, [(at, at + 1) for at in range(len(tokens))])) == len(tokens)
