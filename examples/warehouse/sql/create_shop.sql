CREATE SCHEMA IF NOT EXISTS headway_example;

DROP TABLE IF EXISTS headway_example.orders;
CREATE TABLE headway_example.orders (id integer, ordered_on date, region text, amount decimal(10, 2));

CREATE TABLE IF NOT EXISTS headway_example.revenue (day date, region text, orders bigint, revenue decimal(12, 2));
