/** Builds the views of runs that clients read, including why each job is waiting. */
package dev.headway.jobtracker.view;
