-- One index for each filter of the run list. They are partial, so a run pays only for those that apply to it.
CREATE INDEX runs_by_key ON runs (workspace_id, key_id, last_seq);
CREATE INDEX runs_by_agent ON runs (workspace_id, agent_id, last_seq) WHERE agent_id IS NOT NULL;
CREATE INDEX runs_by_user ON runs (workspace_id, user_id, last_seq) WHERE user_id IS NOT NULL;
CREATE INDEX runs_by_tenant ON runs (workspace_id, tenant_id, last_seq) WHERE tenant_id IS NOT NULL;
CREATE INDEX runs_with_denial ON runs (workspace_id, last_seq) WHERE denied > 0;
CREATE INDEX runs_with_hold ON runs (workspace_id, last_seq) WHERE held > 0;
CREATE INDEX runs_with_chain ON runs (workspace_id, last_seq) WHERE chains > 0;
