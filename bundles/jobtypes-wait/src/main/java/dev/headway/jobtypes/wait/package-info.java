/** The job types that hold no slot while they wait. */
package dev.headway.jobtypes.wait;
