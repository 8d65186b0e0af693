-- A commit must be on disk when it is acknowledged, and each statement must see the commits before it.
-- Planning a write costs several times more than running it, so each statement is planned once. That plan must use
-- the indexes, however small the tables were at the time.
SELECT set_config('default_transaction_isolation', 'read committed', false),
       CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'on', false) END,
       set_config('plan_cache_mode', 'force_generic_plan', false),
       set_config('enable_seqscan', 'off', false),
       set_config('jit', 'off', false)
