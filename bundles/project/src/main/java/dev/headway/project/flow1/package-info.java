/** Loads Flow 1.0 projects, which consist of {@code .job} and {@code .properties} files. */
package dev.headway.project.flow1;
