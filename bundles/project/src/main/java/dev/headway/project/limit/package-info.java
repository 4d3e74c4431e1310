/** Limits the size of a project, and the memory and work that reading it may take. */
package dev.headway.project.limit;
