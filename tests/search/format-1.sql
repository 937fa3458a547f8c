-- An archive of format 1, without its index. Every release must open it: never edit this file.
PRAGMA application_id = 1835297657;
PRAGMA user_version = 1;
CREATE TABLE records (number INTEGER PRIMARY KEY, source TEXT, id TEXT, digest TEXT, title TEXT,
    abstract TEXT, body TEXT, language TEXT, keyphrases TEXT);
CREATE INDEX by_id ON records (id, source);
CREATE TABLE inverted_index (folder TEXT, checksum INTEGER, recipe TEXT);
CREATE TABLE removals (id TEXT, mark TEXT, PRIMARY KEY (id, mark)) WITHOUT ROWID;
INSERT INTO inverted_index VALUES ('.index-0', 0, 'an earlier release');
INSERT INTO records VALUES (7, 'forum', 'p1', '289b79b1d54f335c', 'Bad gout', '', 'It hurts.', 'en',
    '[{"text": "Bad gout", "score": 0.9, "spans": [[0, 8]], "abbreviation": null, "type": "disease",
    "concept": {"id": "D006073", "name": "Gout", "url": null}, "negated": false}]');
INSERT INTO records VALUES (9, '', '3dfc7b9d64bccbac', '3dfc7b9d64bccbac', '', '',
    'Ibu saya hipertensi…', 'id', '[]');
-- p2 of the source "forum", whose body was "I have eczema."
INSERT INTO removals VALUES ('3946ca64ff78d93ca61090a437cbb6b3d2ca0d488f5f9ccf3059608368b27693',
    'c667aaa124cfd5d983125ead73a63ebbd848da028628842b80f978149962b6f1');
INSERT INTO removals VALUES ('3946ca64ff78d93ca61090a437cbb6b3d2ca0d488f5f9ccf3059608368b27693',
    '0a397ac365617a5b7bbb30716ffe4f82a2f01750cd8dcf9fe9058d67bca098e6');
