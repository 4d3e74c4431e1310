/** Loads Flow 2.0 projects, which consist of a {@code .project} file and {@code .flow} files. */
package dev.headway.project.flow2;
