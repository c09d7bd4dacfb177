-- JSON: the job that it is based on, the sizes of its tables, and its warnings.
ALTER TABLE jobs ADD COLUMN inputs TEXT;
