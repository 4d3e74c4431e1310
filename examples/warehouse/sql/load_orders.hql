CREATE DATABASE IF NOT EXISTS shop;

CREATE TEMPORARY TABLE staged_orders (id INT, region STRING, amount DECIMAL(10, 2)) STORED AS PARQUET;
LOAD DATA LOCAL INPATH 'staged/orders.parquet' INTO TABLE staged_orders;

CREATE TABLE IF NOT EXISTS shop.orders (id INT, region STRING, amount DECIMAL(10, 2))
PARTITIONED BY (ordered_on DATE)
STORED AS ORC;

-- This replaces the day's partition, so a day can be loaded again.
INSERT OVERWRITE TABLE shop.orders PARTITION (ordered_on = '${hivevar:day}')
SELECT * FROM staged_orders;
