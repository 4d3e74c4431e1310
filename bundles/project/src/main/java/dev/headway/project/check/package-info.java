/** Checks the keys and values of a project's jobs and flows at upload. */
package dev.headway.project.check;
