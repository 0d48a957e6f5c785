-- Makes one cluster of compose.yml's three nodes, in the database `carryover`.
\set ON_ERROR_STOP on

\connect - - worker-a
CREATE EXTENSION IF NOT EXISTS citus;
\connect - - worker-b
CREATE EXTENSION IF NOT EXISTS citus;
\connect - - coordinator
CREATE EXTENSION IF NOT EXISTS citus;

SELECT citus_set_coordinator_host('coordinator', 5432);
SELECT citus_add_node('worker-a', 5432), citus_add_node('worker-b', 5432);
