INSERT OVERWRITE DIRECTORY 'staged/revenue.parquet' USING parquet
SELECT ordered_on AS day, region, count(*) AS orders, sum(amount) AS revenue
FROM shop.orders
WHERE ordered_on = date(:day)
GROUP BY ordered_on, region;
