-- Release 0.1.0 ran this script as a job of type hive, with TZ=UTC. tables-0.1.0.zip is the folder hive of its home.
CREATE DATABASE old;
USE old;

CREATE TABLE in_text (id INT, name STRING, price DECIMAL(8, 2), day DATE, seen TIMESTAMP, tags ARRAY<INT>);
INSERT INTO in_text SELECT 1, 'Zoé', 12.34, DATE '0001-01-01', TIMESTAMP '2026-07-01 12:00:00.123456', array(1, 2);
CREATE TABLE in_orc STORED AS ORC AS SELECT * FROM in_text;
ALTER TABLE in_orc CHANGE name visitor STRING;
CREATE TABLE in_parquet STORED AS PARQUET AS SELECT * FROM in_text;
CREATE VIEW names AS SELECT upper(name) AS name FROM in_text;

-- Tez writes each branch of a UNION ALL to a subfolder.
CREATE TABLE united STORED AS ORC AS SELECT id FROM in_text UNION ALL SELECT id + 1 FROM in_text;
CREATE TABLE by_key (id INT) PARTITIONED BY (k STRING) STORED AS PARQUET;
INSERT INTO by_key PARTITION (k = 'a b') SELECT id FROM in_text UNION ALL SELECT id + 1 FROM in_text;
INSERT INTO by_key PARTITION (k = 'c:d') VALUES (3);

CREATE TABLE in_buckets (id INT) CLUSTERED BY (id) INTO 4 BUCKETS STORED AS ORC;
CREATE TABLE for_spark_to_drop AS SELECT 1 AS id;
