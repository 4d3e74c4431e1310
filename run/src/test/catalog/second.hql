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

SELECT * FROM shop.in_csv;
