<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.bouncescope.Bouncescope</id>
  <name>bouncescope</name>
  <summary>See how Linux bounces DMA, and what it costs</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      When a device cannot reach a buffer, Linux copies it through a pool of bounce buffers, the swiotlb.
      bouncescope simulates that pool slot by slot, and shows each request on its way through it.
    </p>
    <ul>
      <li>Change the kernel, its command line or the machine while a workload runs</li>
      <li>Read a real kernel's log or trace, and learn why its pool was full</li>
      <li>Follow guided lessons, or present them to a class</li>
      <li>Export charts, animations and reports</li>
    </ul>
  </description>
  <launchable type="desktop-id">bouncescope.desktop</launchable>
  <provides>
    <binary>bouncescope</binary>
    <binary>bouncescope-capture</binary>
  </provides>
  <requires>
    <display_length compare="ge">720</display_length>
  </requires>
  <supports>
    <control>keyboard</control>
    <control>pointing</control>
  </supports>
  <content_rating type="oars-1.1"/>
</component>
