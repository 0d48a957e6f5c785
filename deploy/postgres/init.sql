-- The roles and the database, made once by an administrator. The owner is no superuser, and cannot
-- make roles. Its password is read from the environment, which takes psql 15 or later.
\getenv password CARRYOVER_DATABASE_PASSWORD

CREATE ROLE carryover LOGIN PASSWORD :'password';
CREATE ROLE carryover_app NOLOGIN;
CREATE ROLE carryover_worker NOLOGIN;
GRANT carryover_app, carryover_worker TO carryover;

-- An administrator who is no superuser can give a database only to a role that they belong to.
GRANT carryover TO CURRENT_USER;
CREATE DATABASE carryover OWNER carryover ENCODING 'UTF8' TEMPLATE template0;
