/** Coordinates the plans that attempts make: their admission, slot requests and task attempts. */
package dev.headway.jobtracker.plan;
