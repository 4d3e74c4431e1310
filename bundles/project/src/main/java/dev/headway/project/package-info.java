/** Reads, validates, packs and unpacks projects in both of Azkaban's formats. */
package dev.headway.project;
