/** Runs an SQL job through JDBC, in the job's own JVM. */
package dev.headway.runners.jdbc;
