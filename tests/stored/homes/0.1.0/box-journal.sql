PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE images (
        session INTEGER NOT NULL,
        name TEXT NOT NULL,
        media_type TEXT NOT NULL,
        data BLOB NOT NULL,
        UNIQUE (session, name)
    );
CREATE TABLE items (key INTEGER PRIMARY KEY, item BLOB NOT NULL);
INSERT INTO "items" VALUES(4294967297,CAST('{"kind":"user","text":"[[say Far away]]","prompt_id":"first","images":[],"steered":false,"delivery":"sent","resent":false,"attachments":[],"id":1,"time":1798904456670,"parent":null}' AS BLOB));
INSERT INTO "items" VALUES(4294967298,CAST('{"kind":"assistant","text":"Far away","status":"done","model":null,"requested_model":null,"effort":null,"id":2,"time":1798904456786,"parent":null}' AS BLOB));
INSERT INTO "items" VALUES(4294967299,CAST('{"kind":"turn","number":1,"outcome":"completed","duration_ms":116,"usage":null,"model":null,"requested_model":null,"effort":null,"id":3,"time":1798904456786,"parent":null}' AS BLOB));
CREATE TABLE prompts (session INTEGER NOT NULL, id TEXT NOT NULL, prompt BLOB NOT NULL, UNIQUE (session, id));
INSERT INTO "prompts" VALUES(1,'first',CAST('{"id":"first","text":"[[say Far away]]","images":[],"attachments":[]}' AS BLOB));
CREATE TABLE sessions (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        harness TEXT NOT NULL,
        unfinished INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        summary BLOB NOT NULL,
        record BLOB NOT NULL
    );
INSERT INTO "sessions" VALUES(1,'far','demo',0,8,CAST('{"id":"far","host":"box","harness":"demo","cwd":"@ROOT@/box/project","title":"[[say Far away]]","state":"stopped","created":1798904456291,"updated":1798904461887,"revision":4,"turns":1,"requested_model":null,"agent":{"conversation":"demo-a113f882-dcbc-4a74-99c4-a864808f1754","ready":false,"busy":false,"capabilities":{"reasoning":true,"approvals":true,"deny_reason":false,"questions":true,"plans":true,"images":false,"usage":false,"steer":false,"resume":true},"version":"1","model":null,"effort":null,"mode":null,"context_used":null,"context_size":null,"cost_usd":null,"wakes_at":null,"commands_revision":0,"faults":[]},"pid":null,"queue":[],"requests":[],"failure":null,"unknown_records":{},"last_seen":null,"mode":"chat","questions":[],"worktree":null,"starred":false,"archived":false,"unread":3,"unread_failed":false,"queue_paused":false}' AS BLOB),CAST('{"harness":"demo","cwd":"@ROOT@/box/project","title":"[[say Far away]]","model":null,"created":1798904456291,"updated":1798904461887,"epoch":"cc2fc439","seq":10,"revision":4,"commands":[2067073944594153632],"timeline":{"last_id":3,"turns":1,"turn_started":null,"failure":null,"last_end":{"item":3,"failed":false},"facts":{"conversation":"demo-a113f882-dcbc-4a74-99c4-a864808f1754","ready":false,"busy":false,"capabilities":{"reasoning":true,"approvals":true,"deny_reason":false,"questions":true,"plans":true,"images":false,"usage":false,"steer":false,"resume":true},"version":"1","model":null,"effort":null,"mode":null,"context_used":null,"context_size":null,"cost_usd":null,"wakes_at":null,"commands_revision":0,"faults":[]},"open":{},"lasting":[],"unknown":{},"commands":[],"settings":{"offers":[],"due":[],"sent":null,"chosen":{},"refusals":{}}},"queue":[],"mode":"chat","runs":1,"run":null,"worktree":null,"starred":false,"archived":false,"seen":0,"second_try":null}' AS BLOB));
CREATE INDEX sessions_by_harness ON sessions (harness);
CREATE INDEX unfinished_sessions ON sessions (id) WHERE unfinished;
COMMIT;
