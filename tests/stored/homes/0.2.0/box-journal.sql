PRAGMA user_version = 6;
BEGIN TRANSACTION;
CREATE TABLE charges (
        number INTEGER PRIMARY KEY, time INTEGER NOT NULL, key TEXT NOT NULL, conversation TEXT,
        harness TEXT NOT NULL, session TEXT NOT NULL, project TEXT NOT NULL, account TEXT NOT NULL,
        model TEXT NOT NULL, effort TEXT NOT NULL, request INTEGER NOT NULL, sub_agent INTEGER NOT NULL,
        since INTEGER, counted INTEGER NOT NULL DEFAULT true,  -- a turn's sum, and whether its requests are lacking
        input INTEGER, cache_read INTEGER, cache_write INTEGER, output INTEGER, reasoning INTEGER, cost INTEGER,
        UNIQUE (key, harness)
    );
INSERT INTO "charges" VALUES(1,1798904460125,'demo-eecb6f1e-0125-4b59-953e-55fc372956a8/1798904459705/3','demo-eecb6f1e-0125-4b59-953e-55fc372956a8','demo','far','@ROOT@/box/project','default','','',0,0,1798904459705,0,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE images (
        session INTEGER NOT NULL,
        name TEXT NOT NULL,
        media_type TEXT NOT NULL,
        data BLOB NOT NULL,
        UNIQUE (session, name)
    );
CREATE TABLE ingested (
        source TEXT PRIMARY KEY, version TEXT NOT NULL, cursor TEXT NOT NULL, session TEXT, title TEXT
    );
CREATE TABLE items (key INTEGER PRIMARY KEY, item BLOB NOT NULL);
INSERT INTO "items" VALUES(4294967297,CAST('{"kind":"user","text":"[[say Far away]]","prompt_id":"first","images":[],"steered":false,"delivery":"sent","resent":false,"attachments":[],"handoff":null,"by_outrider":false,"sender":null,"plugin":null,"id":1,"time":1798904459705,"parent":null}' AS BLOB));
INSERT INTO "items" VALUES(4294967298,CAST('{"kind":"assistant","text":"Far away","status":"done","model":null,"requested_model":null,"effort":null,"account":"default","id":2,"time":1798904460125,"parent":null}' AS BLOB));
INSERT INTO "items" VALUES(4294967299,CAST('{"kind":"turn","number":1,"outcome":"completed","duration_ms":420,"usage":null,"model":null,"requested_model":null,"effort":null,"snapshot":"cb8e33283b633088478410794149b4f642793d07","changes":null,"first_item":1,"anchor":{"conversation":null,"at":null},"account":"default","id":3,"time":1798904460125,"parent":null}' AS BLOB));
CREATE TABLE prompts (session INTEGER NOT NULL, id TEXT NOT NULL, prompt BLOB NOT NULL, UNIQUE (session, id));
INSERT INTO "prompts" VALUES(1,'first',CAST('{"id":"first","text":"[[say Far away]]","images":[],"attachments":[],"handoff":null,"review":null,"by_outrider":false,"notification":false,"sender":null,"plugin":null}' AS BLOB));
CREATE TABLE rewound_items (key INTEGER PRIMARY KEY, rewind INTEGER NOT NULL, item BLOB NOT NULL);
CREATE TABLE rollups (
        span INTEGER, time INTEGER, session TEXT, harness TEXT, project TEXT, account TEXT, model TEXT, effort TEXT,
        reported INTEGER, charges INTEGER,
        input INTEGER, cache_read INTEGER, cache_write INTEGER, output INTEGER, reasoning INTEGER, cost INTEGER,
        PRIMARY KEY (span, time, session, harness, project, account, model, effort, reported)
    ) WITHOUT ROWID;
INSERT INTO "rollups" VALUES(900000,1798903800000,'far','demo','@ROOT@/box/project','default','','',0,0,0,0,0,0,0,0);
INSERT INTO "rollups" VALUES(10800000,1798902000000,'far','demo','@ROOT@/box/project','default','','',0,0,0,0,0,0,0,0);
INSERT INTO "rollups" VALUES(86400000,1798848000000,'far','demo','@ROOT@/box/project','default','','',0,0,0,0,0,0,0,0);
CREATE TABLE runs (
        id TEXT PRIMARY KEY, parent TEXT, workflow TEXT, created INTEGER NOT NULL, unfinished INTEGER NOT NULL,
        record BLOB NOT NULL
    );
CREATE TABLE sessions (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        harness TEXT NOT NULL,
        unfinished INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        summary BLOB NOT NULL,
        record BLOB NOT NULL
    );
INSERT INTO "sessions" VALUES(1,'far','demo',0,10,CAST('{"id":"far","host":"box","harness":"demo","cwd":"@ROOT@/box/project","title":"[[say Far away]]","state":"stopped","created":1798904458983,"updated":1798904480797,"revision":4,"turns":1,"requested_model":null,"agent":{"conversation":"demo-eecb6f1e-0125-4b59-953e-55fc372956a8","ready":false,"busy":false,"capabilities":{"reasoning":true,"approvals":true,"deny_reason":false,"questions":true,"plans":true,"images":false,"usage":false,"steer":false,"tasks":false,"backgrounding":false,"subagents":false,"review":false,"resume":true,"compact":false,"memory":false,"fork":true,"fork_at":true,"rewind":true,"plan_approval":false,"fallback_notice":false,"rename":false,"rules":false,"tools":true,"store":false},"version":"1","model":null,"effort":null,"mode":null,"context_used":null,"context_size":null,"cost_usd":null,"tasks":[],"reviewing":false,"wakes_at":null,"commands_revision":0,"settings_revision":0,"faults":[],"memory_paths":[]},"pid":null,"queue":[],"requests":[],"failure":null,"unknown_records":{},"last_seen":null,"mode":"chat","questions":[],"worktree":null,"guest_of":null,"redo":null,"forked_from":null,"revert_staged":false,"needs_restart":false,"starred":false,"archived":false,"unread":3,"unread_failed":false,"unread_guard":false,"unread_budget":false,"parked":false,"quota_wait":null,"notifications":null,"links":[],"steers":[],"queue_paused":false,"asleep":false,"stored":false,"external":false,"board":null,"requested_account":null,"account":"default","run":null}' AS BLOB),CAST('{"harness":"demo","cwd":"@ROOT@/box/project","title":"[[say Far away]]","model":null,"created":1798904458983,"updated":1798904480797,"epoch":"89b702c6","seq":10,"revision":4,"commands":[1535858855982924213],"timeline":{"last_id":3,"turns":1,"turn_started":null,"failure":null,"last_end":{"item":3,"failed":false,"by_guard":false,"by_budget":false},"alert":null,"last_outcome":"completed","fallback":null,"verdict":null,"facts":{"conversation":"demo-eecb6f1e-0125-4b59-953e-55fc372956a8","ready":false,"busy":false,"capabilities":{"reasoning":true,"approvals":true,"deny_reason":false,"questions":true,"plans":true,"images":false,"usage":false,"steer":false,"tasks":false,"backgrounding":false,"subagents":false,"review":false,"resume":true,"compact":false,"memory":false,"fork":true,"fork_at":true,"rewind":true,"plan_approval":false,"fallback_notice":false,"rename":false,"rules":false,"tools":true,"store":false},"version":"1","model":null,"effort":null,"mode":null,"context_used":null,"context_size":null,"cost_usd":null,"tasks":[],"reviewing":false,"wakes_at":null,"commands_revision":0,"settings_revision":0,"faults":[],"memory_paths":[]},"snapshots":{"first":"cb8e33283b633088478410794149b4f642793d07","latest":"cb8e33283b633088478410794149b4f642793d07","due":false,"acted":false,"ended":[],"problem":null},"open":{},"lasting":[],"unknown":{},"sources":{},"steers":{"unread":[],"failed":{}},"commands":[],"settings":{"offers":[],"due":[],"sent":null,"chosen":{},"refusals":{},"defaults":{"model":null},"at_launch":{},"after_plan":null,"naming":null,"named":null},"tip":{"conversation":"demo-eecb6f1e-0125-4b59-953e-55fc372956a8","at":"anywhere"},"first_item":1,"turn_anchor":{"conversation":null,"at":null},"account":"default"},"queue":[],"steers":{"pending":[],"order":[]},"notifications":{"waiting":[],"held":true,"due_at":0,"told":false,"carried":null},"peering":{"links":{},"outbox":[],"unattended":{}},"asked":{},"resumption":{"wait":null,"failed_attempts":0,"opened":[1,"first",false],"repeat":null,"stopped_turn":1},"assignment":null,"delegating":{"owed":{},"stops":1},"budgeting":{"hold":null,"told":[],"cut_turn":null,"is_cutting":false},"mode":"chat","runs":1,"run":null,"worktree":null,"guest_of":null,"title_is_chosen":false,"starred":false,"archived":false,"asleep":false,"rewinds":{"made":0,"undone":[],"left_conversations":[]},"staged":null,"forked_from":null,"seen":0,"second_try":null,"reported_turn":null,"guard_stops":[],"parked":false,"git_events":[],"stored":false,"external":false,"requested_account":null,"account":"default","allowed_tools":[],"board":{"tasks":[],"changes":[]},"published_bytes":0,"logging_in":false,"plugin":null,"journaled_until":1798904460125}' AS BLOB));
CREATE INDEX sessions_by_harness ON sessions (harness);
CREATE INDEX unfinished_sessions ON sessions (id) WHERE unfinished;
CREATE INDEX charges_by_time ON charges (time);
CREATE INDEX charges_by_session ON charges (session, time);
CREATE INDEX charges_by_conversation ON charges (conversation, time);
CREATE INDEX stand_ins ON charges (conversation, time) WHERE since NOT NULL;
CREATE VIEW postings AS SELECT 0 AS charge, 0 AS sign;
CREATE TRIGGER post INSTEAD OF INSERT ON postings BEGIN
        INSERT INTO rollups
        SELECT column1, time - time % column1, session, harness, project, account, model, effort, cost NOT NULL,
            new.sign, new.sign * ifnull(input, 0), new.sign * ifnull(cache_read, 0), new.sign * ifnull(cache_write, 0),
            new.sign * ifnull(output, 0), new.sign * ifnull(reasoning, 0), new.sign * ifnull(cost, 0)
        FROM charges, (VALUES (86400000), (10800000), (900000)) WHERE number = new.charge AND counted
        ON CONFLICT DO UPDATE SET charges = charges + excluded.charges, input = input + excluded.input,
            cache_read = cache_read + excluded.cache_read, cache_write = cache_write + excluded.cache_write,
            output = output + excluded.output, reasoning = reasoning + excluded.reasoning, cost = cost + excluded.cost;
    END;
CREATE TRIGGER post_new AFTER INSERT ON charges BEGIN INSERT INTO postings VALUES (new.number, 1); END;
CREATE TRIGGER take_back BEFORE UPDATE ON charges BEGIN INSERT INTO postings VALUES (old.number, -1); END;
CREATE TRIGGER post_again AFTER UPDATE ON charges BEGIN INSERT INTO postings VALUES (new.number, 1); END;
CREATE INDEX ingested_by_session ON ingested (session);
CREATE INDEX items_by_parent ON items (json_extract(CAST(item AS TEXT), '$.parent'))
    WHERE CAST(substr(item, -2) AS TEXT) GLOB '[0-9]}';
CREATE INDEX runs_by_time ON runs (created);
CREATE INDEX runs_by_parent ON runs (parent, created) WHERE parent NOT NULL;
CREATE INDEX runs_by_workflow ON runs (workflow, created) WHERE workflow NOT NULL;
CREATE INDEX unfinished_runs ON runs (created) WHERE unfinished;
COMMIT;
