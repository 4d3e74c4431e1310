/** Executes users' controls on runs, and quarantines the runs whose processing throws. */
package dev.headway.jobtracker.control;
