-- Spark reads what release 0.1.0 stored.
SELECT 'text', * FROM old.in_text;
SELECT 'orc', * FROM old.in_orc;
SELECT 'parquet', * FROM old.in_parquet;
SELECT 'view', name FROM old.names;
SELECT 'united', sum(id) FROM old.united;
SELECT 'by_key', k, sum(id) FROM old.by_key GROUP BY k;

-- It changes Hive's tables.
INSERT INTO old.united VALUES (10);
INSERT OVERWRITE old.by_key PARTITION (k = 'a b') VALUES (7);
INSERT INTO old.by_key VALUES (8, 'new');
INSERT INTO old.in_buckets SELECT CAST(id AS INT) FROM range(0, 20, 1, 1);
ALTER TABLE old.in_parquet RENAME TO old.renamed;
DROP TABLE old.for_spark_to_drop;

-- It creates its own.
CREATE DATABASE shop;
CREATE TABLE shop.plain AS SELECT * FROM old.in_text;
CREATE TABLE shop.in_orc USING orc AS SELECT * FROM old.in_text;
CREATE VIEW shop.names AS SELECT name FROM shop.plain;
CREATE TABLE shop.sales USING parquet PARTITIONED BY (k) AS SELECT id, id % 2 AS k FROM range(0, 4, 1, 1);
INSERT OVERWRITE shop.sales PARTITION (k = 1) VALUES (77);
ALTER TABLE shop.sales ADD COLUMNS (note STRING);
INSERT INTO shop.sales (id, note, k) VALUES (100, 'added', 1);
CREATE TABLE shop.emptied AS SELECT 1 AS id;
TRUNCATE TABLE shop.emptied;
ALTER TABLE shop.emptied RENAME TO shop.for_hive_to_fill;
CREATE TABLE shop.for_hive_to_drop (id INT);
CREATE TABLE shop.in_csv (id INT) USING csv;

-- Hive declares a table on these files later.
INSERT OVERWRITE DIRECTORY '${outside}/prices' USING parquet SELECT price FROM shop.plain;
INSERT OVERWRITE DIRECTORY '${outside}/days' USING parquet SELECT day FROM shop.plain;

-- The engines store early dates and times in different ways.
CREATE TABLE shop.early AS SELECT day, array(named_struct('since', CAST(day AS TIMESTAMP))) AS times FROM shop.plain;
CREATE TABLE shop.early_from_hive LIKE shop.early;
CREATE TABLE shop.hives_format STORED AS PARQUET AS SELECT day, CAST(day AS TIMESTAMP) AS since FROM shop.plain;

-- This file's timestamps have no zone.
INSERT OVERWRITE DIRECTORY '${outside}/local' USING parquet
SELECT TIMESTAMP_NTZ '2026-01-01 12:00:00' AS seen, array(TIMESTAMP_NTZ '2026-01-01 12:00:00') AS times,
  TIMESTAMP_NTZ '1988-04-17 02:30:00' AS skipped;

-- They match the columns of an ORC file in different ways.
INSERT OVERWRITE DIRECTORY '${outside}/pairs' USING orc SELECT 'A' AS a, 'B' AS b;
CREATE TABLE shop.swapped (b STRING, a STRING) USING orc LOCATION '${outside}/pairs';
