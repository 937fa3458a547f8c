// Invented texts, one for each language and kind.

export const EXAMPLES = {
  "English post":
    "Hi all, I started metformin for type 2 diabetes three weeks ago, and since then I get nausea and " +
    "stomach cramps after every meal 😕 I have no fever and no chest pain. My blood sugar is better, but " +
    "the nausea keeps me awake. Could metformin be the cause, or should I ask for an endoscopy?",
  "English abstract":
    "Inhaled corticosteroids and the risk of pneumonia in chronic obstructive pulmonary disease\n\n" +
    "Inhaled corticosteroids reduce exacerbations of chronic obstructive pulmonary disease (COPD), but may " +
    "raise the risk of pneumonia. We followed 2,180 adults with COPD who had no asthma, and measured lung " +
    "function by spirometry every six months. Pneumonia was more frequent with fluticasone than with " +
    "budesonide, and Streptococcus pneumoniae was the commonest cause. Patients with few blood eosinophils " +
    "gained least: their dyspnoea and lung function did not improve. Blood eosinophils may help to decide " +
    "who should receive inhaled corticosteroids, and who is better served by pulmonary rehabilitation.",
  "Indonesian post":
    "Selamat pagi dok, sudah 4 hari anak saya batuk berdahak dan sesak napas kalau malam, tapi tidak demam. " +
    "Dia punya riwayat asma. Sudah minum ambroxol, batuk berdahak belum reda juga. Apa perlu rontgen dada? 🙏",
  "Indonesian abstract":
    "Hubungan anemia pada ibu hamil dengan berat badan lahir rendah\n\n" +
    "Anemia pada ibu hamil masih sering ditemukan di puskesmas. Penelitian ini bertujuan menilai hubungan " +
    "anemia dengan berat badan lahir rendah (BBLR). Kadar hemoglobin 214 ibu hamil diukur pada trimester " +
    "ketiga. Hasil penelitian menunjukkan bahwa BBLR lebih sering terjadi pada ibu dengan anemia, terutama " +
    "yang jarang minum tablet besi. Pemeriksaan hemoglobin dan pemberian tablet besi perlu ditingkatkan.",
};
