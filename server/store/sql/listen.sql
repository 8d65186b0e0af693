-- Listens on the channel of the shard that listener.sql named, since LISTEN itself takes no parameter.
DO $$
BEGIN
  EXECUTE format('LISTEN %I', 'fray_' || current_setting('fray.shard'));
END
$$
