/** Attributes unexpected exceptions to the run that caused them, so that other runs continue. */
package dev.headway.jobtracker.fault;
