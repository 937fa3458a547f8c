import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey import Document, ModelError, read
from medkey.detection import UNSUPPORTED, detector

FOREIGN = """
LE CANCER DU SEIN | DOLOR EN EL PECHO
Tengo dolor de cabeza | Dolor torácico agudo | Insuficiencia cardíaca en ancianos
Diabetes mellitus tipo 2 en adultos | ¿Qué es el lupus? | Enfermedad de Crohn
TRATAMIENTO DE LA DIABETES | Me duele el pecho | La metformina reduce la glucosa.
El paciente tiene fiebre. | Cáncer de mama | Hipertensión arterial pulmonar
Tratamiento Del Asma Infantil | Neumonía por COVID-19 | mi hijo tiene tos
J'ai mal à la tête | Cancer du sein | Traitement de l'hypertension artérielle
Le patient a de la fièvre. | Diabète de type 2 et grossesse
Prise en charge des infections urinaires | La metformine est efficace.
Syndrome de Cushing chez l'enfant | Douleur thoracique | Ich habe Kopfschmerzen
Herzinsuffizienz bei Kindern | Der Patient hat Fieber. | Therapie des Mammakarzinoms
Was ist Diabetes? | Diagnostik und Therapie der Sepsis | Bluthochdruck im Alter
Estou com dor de cabeça | Câncer de mama no Brasil | O paciente tem febre.
Anemia falciforme em crianças | Ho mal di testa | Il paziente ha la febbre.
Terapia del diabete mellito | Scompenso cardiaco acuto | Ik heb hoofdpijn
De patiënt heeft koorts. | Behandeling van astma | Wat is diabetes? | Başım ağrıyor
Çocuklarda astım tedavisi | basim cok agriyor doktor | Boli mnie głowa
Leczenie cukrzycy typu 2 | Tôi bị đau đầu | toi bi dau dau va sot
Điều trị tăng huyết áp | Masakit ang ulo ko | May lagnat ang anak ko
Ano ang gamot sa ubo? | Sakit sa puso | Jag har ont i huvudet | Behandling av diabetes
Minulla on päänsärky | Bolí mě hlava | Am dureri de cap | Fáj a fejem
Jeg har hovedpine | Nina maumivu ya kichwa na homa | Mul on peavalu ja palavik
Kam dhimbje koke dhe temperaturë | mujhe bukhar hai aur sir dard ho raha hai
Ek het 'n hoofpyn en koors | 我头疼 | 糖尿病 | COVID-19患者の治療
Metformin 是什么 | SARS-CoV-2 Omicron 感染 | 두통이 있어요
У меня болит голова | Диабет | عندي صداع
मुझे सिरदर्द है | ฉันปวดหัว
Έχω πονοκέφαλο | יש לי כאב ראש | Лечение COVID-19 и SARS-CoV-2
dolor de cabeza | mal de tête | Fieber, Husten, Kopfschmerzen | Asthme et allergie
Infection à VIH | Paracetamol e ibuprofeno en niños | Warfarin erhöht das Blutungsrisiko.
La warfarine augmente le risque hémorragique. | Aspirina previene infartos.
Hepatitis crónica | Syndrome métabolique | Cancer colorectal métastatique
Osteoporosis posmenopáusica | Méningites bactériennes | Ostéoporose et ménopause
"""
ENGLISH = """
de novo | in vitro | lupus erythematosus | Staphylococcus aureus | anorexia nervosa
de Quervain | de quervain tenosynovitis | von Willebrand | Guillain-Barré | ALS | DES | LES
EST | MIT | DAS | UN | ET | ADA | DAN | ALS DES LES EST MIT DAS UN ET ADA DAN | ALS and DES
ADA guidelines | DAS28 | TNF-α | γδ T cells | β-blockers | α | NF-κB | paracetamol
chest pain | CHEST PAIN | diabeties symtoms | am i pregnent
García J, López M, Fernández R, Müller K
Juan García, María López and José Hernández | Rossi, G., Bianchi, L., & de Luca, P.
J. van der Berg, P. de Vries, K. Jansen | Nguyen TH, Tran VD, Pham QT, et al.
café au lait spots | torsades de pointes | grand mal | tic douloureux | Gilles de la Tourette
Cornelia de Lange | cri du chat | mal de debarquement | déjà vu | situs inversus totalis
placenta previa | per os | pro re nata | vena cava | linea alba | pectus excavatum
tinea versicolor | Ménière disease | Sjögren | Behçet | Löfgren syndrome
Waldenström macroglobulinemia | Henoch-Schönlein purpura | Creutzfeldt-Jakob
Charcot-Marie-Tooth | de Winter T waves | van der Woude | Takotsubo | Kawasaki | kala azar
dengue | chikungunya | Aedes aegypti | Ginkgo biloba | aloe vera | Cannabis sativa
polycythemia vera | Xarelto Eliquis Pradaxa | lamotrigine levetiracetam topiramate | Ozempic
mittelschmerz | peau d'orange | en bloc resection | in situ | ex vivo | post partum | a priori
de novo mutations in autism | Effect of Huangqi (黄芪) on diabetes | Dengue in São Paulo
Malaria in Côte d'Ivoire | Hospital Universitario La Paz cohort study
pt c/o SOB, hx CHF, on lasix 40 mg po bid | headache 😭😭 | acne vulgaris
molluscum contagiosum | pes planus | os trigonum | pia mater | erythema multiforme | no pain
die | men | pain | air | data | Candida | vitamin D | Li Y, Wang X, Zhang H | SLE, RA, OA, MS
EPO | CIN 3 LEEP | DE NOVO AML | LA DILATATION | tacrolimus vs ciclosporin | fibromyalgia
naive T cells | naïve | coup contrecoup | ductus arteriosus | Tamsulosin | Lyrica | Yasmin
Mirena | Depo Provera | dolor | asthma | flu | diabetes | vertigo | anemia | stroke | HIV
Indonesia | Malaria in Papua, Indonesia
il-6 il-6 il-10 | LAMA and LABA | Pel-Ebstein fever | iStent | BIVA
Na 140, K 4.1, Cl 101, Ca 9.1, Mg 2, Cr 1.1 | Sig: 1 tab po bid prn, ac et hs | als des
Juan García1, María López2, José Hernández1,3 and Lucía Pérez*
leg pian | abdominal pian | bonne graft | hopital bed | purée diet | kienböck disease | löfgren
my fiancée | wound débridement | sjögren syndrome | ménière attack
"""
INDONESIAN = """
nyeri dada | batuk | MUAL | APA ITU TBC | sakit kepala | demam | obat maag
dok perut sy kembuuung bgt | minum amoxicillin clavulanate dan paracetamol
amoxicillin, paracetamol, ibuprofen, omeprazole boleh? | asam urat | darah tinggi
sesak napas | diare | pusing | gatal | jerawat | Demam Berdarah Dengue
efek samping metformin | dosis paracetamol | mata merah | gula darah | haid | flu berat | asma
terima kasih ya | Saya sakit kepala dan demam sejak semalam | anak sy demam tp gk mau makan
diabetes melitus | kanker payudara | hipertensi | tumor otak | luka | bayi | tidak demam
Dok, low back pain saya kambuh, minum sodium diclofenac extended release
"""

ABSTRACT = (
    "Gout is the commonest inflammatory arthritis. We randomised 412 adults to allopurinol or"
    " placebo and followed them for two years. Serum urate fell in the treated group, and flares"
    " were less frequent. Adverse events were similar in both groups. "
)
RESUMEN = (
    "La gota es la artritis inflamatoria más frecuente. Asignamos al azar a 412 adultos a recibir"
    " alopurinol o placebo y los seguimos durante dos años. El urato sérico bajó en el grupo"
    " tratado y hubo menos crisis. Los efectos adversos fueron similares en ambos grupos. "
)
CHINESE = "痛风是最常见的炎性关节炎。我们将成年患者随机分为两组，并随访两年。治疗组的血尿酸下降。"
TITLE = "Allopurinol for the prevention of gout flares in older adults: a randomised trial"
POST = "Hi, my big toe has been swollen since Monday and I can't sleep. Could it be gout?"


def detect(text):
    return detector.bundled().detect(text if isinstance(text, Document) else Document(body=text))


@pytest.mark.parametrize(
    ("texts", "language"),
    [(FOREIGN, UNSUPPORTED), (ENGLISH, "en"), (INDONESIAN, "id")],
    ids=["foreign", "English", "Indonesian"],
)
def test_short_texts_get_their_language(texts, language):
    texts = re.split(r" \| |\n", texts.strip())
    assert [text for text in texts if detect(text).language != language] == []


@pytest.mark.parametrize(
    ("text", "clear"), [("paracetamol", False), ("HIV", False), ("batuk", True), (POST, True)]
)
def test_a_neutral_text_is_not_clear(text, clear):
    assert detect(text).clear == clear


@pytest.mark.parametrize(
    ("document", "language"),
    [
        (Document(title=TITLE, abstract=ABSTRACT * 4 + RESUMEN * 4), "en"),
        (Document(title=TITLE, abstract=RESUMEN * 4, body=ABSTRACT * 40), "en"),
        (Document(title=CHINESE, abstract=ABSTRACT * 2), "en"),
        (Document(title=TITLE, abstract=RESUMEN), UNSUPPORTED),
        (Document(title=TITLE, abstract=CHINESE * 3), UNSUPPORTED),
        (Document(title=TITLE, abstract=ABSTRACT * 4, body=RESUMEN * 60 + TITLE * 20), UNSUPPORTED),
        (Document(body=" " * 5000 + RESUMEN + "\n" * 5000), UNSUPPORTED),
    ],
)
def test_a_mixed_text_has_the_language_of_its_bulk(document, language):
    assert detect(document).language == language


@pytest.mark.parametrize(
    "text",
    [
        ABSTRACT,
        TITLE,
        Document(title="Allopurinol in older adults with chronic gout"),
        "45 yo M presents with chest pain. Denies SOB. Hx HTN. BP 150/90. Plan: ECG, troponin.",
        "A 62-year-old woman was admitted with fever. Examination revealed a systolic murmur.",
        "This study will test whether apixaban prevents stroke in adults with atrial fibrillation."
        " Participants will take one tablet twice a day for 12 months.",
        "Shingles is an infection that causes a painful rash. It usually appears on one side of"
        " the body. Most people recover within four weeks, but you may need antiviral medicine.",
        "Hubungan status gizi dengan kejadian anemia pada ibu hamil di Puskesmas Sukamaju",
    ],
)
def test_articles(text):
    assert detect(text).kind == "article"


@pytest.mark.parametrize(
    "text",
    [
        POST,
        Document(title="Swollen toe", body=POST),
        Document(abstract=POST),
        Document(title="Is it safe to take ibuprofen with warfarin?"),
        "chest pain",
        "side effects of metformin",
        "What is the treatment for Wilson disease?",
        "cara mengobati batuk berdahak pada anak",
        "Asam urat naik lagi. Apa obat asam urat yang aman?",
    ],
)
def test_posts(text):
    assert detect(text).kind == "post"


@given(st.text(st.characters(), max_size=60), st.sampled_from([1, 9, 200]))
def test_any_text_gets_a_verdict_and_only_a_clear_one_is_refused(text, times):
    verdict = detect(text * times)
    assert verdict.language in ("en", "id") or verdict[:2] == (UNSUPPORTED, True)


@given(st.text(max_size=60), st.integers(0, len(ABSTRACT)))
def test_a_stray_line_does_not_change_an_abstract(line, at):
    assert detect(ABSTRACT[:at] + line + ABSTRACT[at:] + ABSTRACT * 3) == ("en", True, "article")


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "model.json").write_text('{"format":1,"method":"auto","parameters":{},"files":{}}')
    with pytest.raises(ModelError, match="damaged"):
        detector.Detector(tmp_path)


@pytest.mark.parametrize(
    ("name", "language", "kind"),
    [("articles/abstracts-dev", "en", "article"), ("indonesian/chqa-dev", "id", "post")],
)
def test_accuracy_on_dev(shared, name, language, kind):
    verdicts = [detect(each.text) for each in read(shared / "data" / f"{name}.jsonl.gz")]
    assert verdicts.count((language, True, kind)) >= 0.99 * len(verdicts)
