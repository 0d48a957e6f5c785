-- `brief` is what every arriving turn is told: the notes, the owner's instructions and the plan.
-- It is apart from `work`, which an older replica rewrites without the fields that it does not know.
-- `terminals` says which terminal's hooks keep the goal going.
ALTER TABLE goals ADD COLUMN label text, ADD COLUMN brief jsonb, ADD COLUMN terminals jsonb;

-- What a runner's command said of the evidence.
ALTER TABLE goal_phases ADD COLUMN check_result jsonb;
