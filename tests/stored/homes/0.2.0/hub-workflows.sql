PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE plans (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, plan BLOB NOT NULL);
INSERT INTO "plans" VALUES(1,'w0384673a600f',CAST('{"harness":"demo","cwd":"@ROOT@/hub/project","tasks":[{"key":"one","prompt":"[[outrider report {\"outcome\": \"completed\", \"summary\": \"All done\", \"claims\": [{\"text\": \"It adds up\", \"sources\": [\"sum.py:3\"]}]}]]"},{"key":"two","prompt":"[[outrider report {\"outcome\": \"completed\", \"summary\": \"All done\", \"claims\": [{\"text\": \"It adds up\", \"sources\": [\"sum.py:3\"]}]}]]","needs":["one"]}],"title":"plan"}' AS BLOB));
CREATE TABLE tasks (
        workflow TEXT NOT NULL REFERENCES plans (id) ON DELETE CASCADE,
        key TEXT NOT NULL, revision INTEGER NOT NULL, task BLOB NOT NULL, report BLOB NOT NULL,
        UNIQUE (workflow, key)
    );
INSERT INTO "tasks" VALUES('w0384673a600f','one',4,CAST('{"key":"one","title":"one","needs":[],"run":"e4c81419f46a3487","harness":"demo","state":"completed","waiting":null,"attempts":1,"retried":0,"model":null,"host":"hub","session":"bf6b828c7c55","started":1798904467193,"ended":1798904467687,"problem":null}' AS BLOB),CAST('{"outcome":"completed","summary":"All done","claims":[{"text":"It adds up","sources":["sum.py:3"]}],"unfinished":[]}' AS BLOB));
INSERT INTO "tasks" VALUES('w0384673a600f','two',7,CAST('{"key":"two","title":"two","needs":["one"],"run":"5f0bfe2e5a601426","harness":"demo","state":"completed","waiting":null,"attempts":1,"retried":0,"model":null,"host":"hub","session":"5335334c0e9b","started":1798904467687,"ended":1798904468291,"problem":null}' AS BLOB),CAST('{"outcome":"completed","summary":"All done","claims":[{"text":"It adds up","sources":["sum.py:3"]}],"unfinished":[]}' AS BLOB));
CREATE TABLE workflows (
        id TEXT PRIMARY KEY REFERENCES plans (id) ON DELETE CASCADE, workflow BLOB NOT NULL, settled INTEGER NOT NULL
    );
INSERT INTO "workflows" VALUES('w0384673a600f',CAST('{"id":"w0384673a600f","title":"plan","state":"completed","counts":{"completed":2},"parallel":8,"runs_on":"hub","created":1798904467193,"ended":1798904468291,"revision":7,"retries":0,"reason":null,"parent":null,"delivered":null}' AS BLOB),1);
CREATE INDEX tasks_by_revision ON tasks (workflow, revision);
COMMIT;
