"""The abbreviations that a text defines."""

import pytest

from medkey.text.abbreviations import find_definitions
from medkey.text.tokens import tokenize


def defined(*texts):
    tokens = tokenize(texts)
    return [
        (tokens.phrase(*each[:2]), tokens.phrase(*each[2:])) for each in find_definitions(tokens)
    ]


@pytest.mark.parametrize(
    ("text", "long", "short"),
    [
        ("Multiple myeloma (MM) damages bone (Study Group, 2019).", "Multiple myeloma", "MM"),
        ("We saw MM (multiple myeloma) twice.", "multiple myeloma", "MM"),
        ("Their quality of life (QoL) rose.", "quality of life", "QoL"),
        ("Ten controlled trials (CTs; n = 80)", "controlled trials", "CTs"),
        ("a high odds ratio [OR, 2.1]", "odds ratio", "OR"),
        ("We measured interleukin-6 (IL-6).", "interleukin-6", "IL-6"),
        ("They took 5-fluorouracil (FU).", "5-fluorouracil", "FU"),
        ("in non-small-cell lung cancer (NSCLC)", "non-small-cell lung cancer", "NSCLC"),
        ("in estrogen receptor-positive (ER+) tumors", "estrogen receptor-positive", "ER+"),
        ("with atrial \ufb01bril-\nlation (AF)", "atrial fibrillation", "AF"),
        ("an electro-\ncardiogram (ECG)", "electrocardiogram", "ECG"),
        ("Their haemoglobin (Hb) fell.", "haemoglobin", "Hb"),
        ("at 90 beats per minute (bpm)", "beats per minute", "bpm"),
        ("the viral spike (S) protein", "spike", "S"),
        ("We infused angiotensin II (Ang II).", "angiotensin II", "Ang II"),
        ("a three-dimensional (3D) model", "three-dimensional", "3D"),
        ("in myotonic dystrophy (DM)", "myotonic dystrophy", "DM"),
        ("in low- and middle-income areas (LMIAs)", "low- and middle-income areas", "LMIAs"),
        ("a randomized, controlled trial (RCT)", "randomized, controlled trial", "RCT"),
        ("It leaks (blood-brain barrier, BBB).", "blood-brain barrier", "BBB"),
        ("with 2',3'-dideoxycytidine (ddC)", "2',3'-dideoxycytidine", "ddC"),
        ("their tidal volume (V(T)) fell", "tidal volume", "V(T)"),
        ("in very low density lipoprotein (VLDL)", "very low density lipoprotein", "VLDL"),
        ("from benzo[a]pyrene (BaP)", "benzo[a]pyrene", "BaP"),
        ("in non-A, non-B hepatitis (NANB)", "non-A, non-B hepatitis", "NANB"),
        ('a "reward network" (RN) fired', "reward network", "RN"),
        ("the Sleep Quality Scale (SQS: Lee, 2001)", "Sleep Quality Scale", "SQS"),
        ("with interferon gamma (IFN-γ)", "interferon gamma", "IFN-γ"),
        ("with amyloid beta (Abeta)", "amyloid beta", "Abeta"),
        ("the dihydrofolate reductase (dhfr) gene", "dihydrofolate reductase", "dhfr"),
        ("in polyethylene glycol 400 (PEG 400)", "polyethylene glycol 400", "PEG 400"),
        (
            "by gas chromatography-tandem mass spectrometry (GC-MS/MS)",
            "gas chromatography-tandem mass spectrometry",
            "GC-MS/MS",
        ),
        ("Beck Youth Anxiety (BYAI) scores", "Beck Youth Anxiety", "BYAI"),
        ("after ovariectomy (OVX)", "ovariectomy", "OVX"),
        ("with 6-hydroxydopamine (6-OHDA)", "6-hydroxydopamine", "6-OHDA"),
        ("the area under the ROC curve (AUC)", "area under the ROC curve", "AUC"),
    ],
)
def test_a_definition_is_found_whole(text, long, short):
    assert defined(text) == [(long, short)]


@pytest.mark.parametrize(
    "text",
    [
        "It damages bone (Study Group, 2019).",
        "It was mild. Anemia (MA) was not.",
        "The dose was doubled (P < 0.05).",
        "They took aspirin (USA).",
        "We list the measurements (mean).",
        "Shown are arteries (A), veins (B) and capillaries (C).",
        "It was washed in phosphate buffer (pH 7.4).",
        "We saw a controlled trial (RCT).",
        "It was seen in an Indian migrant (India).",
        "We gave anti-tumor necrosis factor (TNF) drugs.",
        "Their non-high-density lipoprotein (HDL) rose.",
        "It rose in a hospital in Granada (Spain).",
        "It was higher than in the control group (HR: 1.4).",
        "It binds 2-chloro adenosine A(2A) receptors.",
        "(MM) multiple myeloma (MM",
        "\ufdfa\ufdfa \u037aa \u037ab (XAB)",
    ],
)
def test_other_brackets_define_nothing(text):
    assert defined(text) == []


def test_a_long_form_may_hold_a_definition():
    assert defined("by nitric oxide (NO) synthase (NOS)") == [
        ("nitric oxide", "NO"),
        ("nitric oxide (NO) synthase", "NOS"),
    ]


def test_each_text_keeps_its_first_definition():
    first, second = "multiple myeloma (MM), malignant melanoma (MM)", "malignant melanoma (MM)"
    assert defined(first, second) == [("multiple myeloma", "MM"), ("malignant melanoma", "MM")]
