-- Makes the tables in a database that has none of them. Of shards that start together, one does and the rest wait.
DO $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('fray_format'));
  IF EXISTS (SELECT FROM pg_tables WHERE tablename = 'fray_format' AND schemaname = ANY (current_schemas(false))) THEN
    RETURN;
  END IF;

  CREATE TABLE fray_format (version integer NOT NULL);
  INSERT INTO fray_format VALUES (1);

  -- One lease covers all of an owner's characters.
  CREATE TABLE fray_owners (
    id uuid PRIMARY KEY,
    expires timestamptz NOT NULL
  );

  CREATE TABLE fray_characters (
    id bytea PRIMARY KEY,
    -- Null for one that has been claimed, and never saved.
    record bytea,
    owner uuid,
    epoch bigint NOT NULL,
    serial bigint NOT NULL
  );
END
$$
