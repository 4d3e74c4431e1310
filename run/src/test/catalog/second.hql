-- Hive reads what release 0.1.0 stored, with Spark's changes.
SELECT 'renamed', * FROM old.renamed;
SELECT 'united', count(*) FROM old.united;
SELECT 'by_key', id, k FROM old.by_key;
SELECT 'in_buckets', id FROM old.in_buckets WHERE id = 5;

-- It reads Spark's tables.
SELECT 'plain', * FROM shop.plain;
SELECT 'orc', * FROM shop.in_orc;
SELECT 'view', * FROM shop.names;
SELECT 'sales', * FROM shop.sales;
SELECT 'saved', * FROM saved;

-- It changes them.
INSERT INTO shop.for_hive_to_fill SELECT id FROM old.in_text UNION ALL SELECT id + 1 FROM old.in_text;
INSERT INTO shop.plain SELECT * FROM old.in_text;
DROP TABLE shop.for_hive_to_drop;

-- It creates its own.
CREATE EXTERNAL TABLE shop.prices (price DECIMAL(8, 2)) STORED AS PARQUET LOCATION '${outside}/prices';
CREATE EXTERNAL TABLE shop.towns (name STRING) PARTITIONED BY (country STRING) TBLPROPERTIES ('skip.header.line.count' = '1');
ALTER TABLE shop.towns ADD PARTITION (country = 'FR') LOCATION '${outside}/towns';

-- It reads early dates from each kind of file.
CREATE EXTERNAL TABLE shop.days (day DATE) STORED AS PARQUET LOCATION '${outside}/days';
CREATE VIEW shop.all_days AS SELECT day FROM shop.days;
SELECT 'early', 'by path', day FROM shop.days;
SELECT 'early', 'in a view', day FROM shop.all_days;
SELECT 'early', 'beside a time', day FROM shop.early;
SELECT 'early', 'in the format of Hive', * FROM shop.hives_format;
SELECT 'early', 'in Avro', * FROM shop.in_avro;
INSERT INTO shop.early_from_hive SELECT day, array(named_struct('since', CAST(day AS TIMESTAMP))) FROM old.in_text;
CREATE EXTERNAL TABLE shop.no_zone (seen TIMESTAMP, times ARRAY<TIMESTAMP>, skipped TIMESTAMP) STORED AS PARQUET LOCATION '${outside}/local';
INSERT INTO shop.in_avro SELECT day, seen FROM old.in_text;

SELECT * FROM shop.in_csv;
