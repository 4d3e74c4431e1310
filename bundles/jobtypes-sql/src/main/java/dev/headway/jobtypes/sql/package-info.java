/** The job type sql. */
package dev.headway.jobtypes.sql;
