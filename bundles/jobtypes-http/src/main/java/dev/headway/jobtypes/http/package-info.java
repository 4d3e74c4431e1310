/** The job type http. */
package dev.headway.jobtypes.http;
