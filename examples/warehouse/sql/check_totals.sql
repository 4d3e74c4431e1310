-- The regions for which Spark's result differs from the orders that were extracted.
SELECT region, expected.orders AS expected_orders, found.orders, expected.revenue AS expected_revenue, found.revenue
FROM (SELECT region, count(*) AS orders, sum(amount) AS revenue FROM 'staged/orders.parquet' GROUP BY region) AS expected
FULL JOIN 'staged/revenue.parquet/*.parquet' AS found USING (region)
WHERE (expected.orders, expected.revenue) IS DISTINCT FROM (found.orders, found.revenue);
