-- A commit must be on disk when it is acknowledged, and each statement must see the commits before it.
SELECT set_config('default_transaction_isolation', 'read committed', false),
       CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'on', false) END
