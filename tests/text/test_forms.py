"""Which spellings are one term, and which never are."""

import re

import pytest

from medkey.text.language import load_language
from medkey.text.tokens import tokenize


def pairs(listed):
    return [pair.strip().split(" | ") for pair in re.split(r"[,\n]", listed) if pair.strip()]


SAME = """
Kidney stones | kidney stone, KIDNEY STONES | kidney stone, Coronary arteries | coronary artery
Me\u0301nie\u0300re | Ménière, Meniere | Ménière, \ufb01brillation | fibrillation
SARS-CoV-2 | sars cov 2, ARDS | Ards, TNF-α | TNF alpha, HbA1c | HBA1C
Parkinson's disease | Parkinson disease, Crohn\u02bcs | Crohn’s, Graves' disease | Graves disease
NSAIDs | NSAID, AEDs | AED, miRNAs | miRNA, mAbs | mAb, HAEMANGIOMAS | hemangioma
metastases | metastasis, diagnoses | diagnosis, mycoses | mycosis, analyses | analysis
viruses | virus, causes | cause, misuses | misuse, doses | dose, noses | nose, biases | bias
headaches | headache, approaches | approach, rashes | rash, abscesses | abscess, reflexes | reflex
calories | calorie, midwives | midwife, schoolchildren | schoolchild, women | woman, testes | testis
staphylococci | staphylococcus, mycobacteria | mycobacterium, fistulae | fistula, varices | varix
tumours | tumor, odour | odor, anaemia | anemia, faeces | feces, diarrhoea | diarrhea
oedema | edema, lymphoedema | lymphedema, angiooedema | angioedema, oestrogen | estrogen
foetal | fetal, coeliac | celiac, amoebic | amebic, titres | titer, centre | center
randomised | randomized, ionising | ionizing, analysed | analyzed, signalling | signaling
sulphate | sulfate, analogues | analog, leucocytes | leukocyte, grey matter | gray matter
"""
DIFFERENT = """
hypertension | hypotension, hyperkalemia | hypokalemia, IL-6 | IL-10, ileum | ilium
vitamin D | vitamin A, CD4+ | CD4-, CD4+ | CD4, ALL | all, AIDS | aids, AIDS | AID, NO | no
SARS | SAR, sars | SAR, MERS | MER, CRPS | CRP, iNOS | iNO, tDCS | TDC, HADS | had
AED | ED, OEF | EF, OECD | ECD, 1990s | 1990, news | new, odds | odd, hives | hive, theses | these
pneumoniae | pneumonia, filling | filing, four | for, flour | flor, organ | organism
"""


@pytest.mark.parametrize(("one", "other"), pairs(SAME))
def test_spellings_of_a_term_share_a_form_and_a_stem(one, other):
    one, other = tokenize([one]), tokenize([other])
    assert one.form.tolist() == other.form.tolist()
    assert one.stem.tolist() == other.stem.tolist()


@pytest.mark.parametrize(("one", "other"), pairs(DIFFERENT))
def test_different_terms_never_share_a_form(one, other):
    assert tokenize([one]).form.tolist() != tokenize([other]).form.tolist()


def test_words_are_stemmed_and_acronyms_are_not():
    infected, infection, sars, sar = tokenize(["infected, infection, SARS, SAR"]).stem
    assert infected == infection
    assert sars != sar


def test_an_irregular_word_matches_the_word_it_is_reduced_to():
    language = load_language("en")
    targets = sorted(language.data["irregular"].values())
    assert [language.form(word) for word in targets] == targets


def test_usage_counts_known_spellings_only():
    usage = load_language("en").usage
    assert usage("patients") > usage("insulin") > 0
    assert usage("qzxqzx") == usage("\ud800") == 0
