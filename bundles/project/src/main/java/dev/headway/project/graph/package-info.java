/** Links nodes into dependency graphs, and checks them for cycles and size. */
package dev.headway.project.graph;
