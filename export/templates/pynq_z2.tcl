# UNTRIED: this script has never been run, in Vivado or for a board.
#
# Builds systolix.bit and systolix.hwh for the PYNQ-Z2, whose board files must be installed:
#
#     vivado -mode batch -source pynq_z2.tcl
#
# The registers are at 0x43c00000, the master reaches DDR through HP0, and the interrupt is
# IRQ_F2P[0], which is 61 at the interrupt controller.
cd [file dirname [file normalize [info script]]]

create_project -force systolix vivado -part xc7z020clg400-1
set_property board_part tul.com.tw:pynq-z2:part0:1.0 [current_project]
set list [open files.f]
add_files -norecurse [split [string trim [read $list]] "\n"]
close $list
update_compile_order -fileset sources_1

create_bd_design system
set ps [create_bd_cell -type ip -vlnv xilinx.com:ip:processing_system7:5.5 ps]
apply_bd_automation -rule xilinx.com:bd_rule:processing_system7 -config {
  make_external "FIXED_IO, DDR" apply_board_preset "1" Master "Disable" Slave "Disable"
} $ps
set_property -dict {
  CONFIG.PCW_USE_M_AXI_GP0 1
  CONFIG.PCW_USE_S_AXI_HP0 1
  CONFIG.PCW_USE_FABRIC_INTERRUPT 1
  CONFIG.PCW_IRQ_F2P_INTR 1
  CONFIG.PCW_FPGA0_PERIPHERAL_FREQMHZ @CLOCK_MHZ@
} $ps

create_bd_cell -type module -reference systolix_top systolix
foreach {master slave} {/ps/M_AXI_GP0 /systolix/s_axil /systolix/m_axi /ps/S_AXI_HP0} {
  apply_bd_automation -rule xilinx.com:bd_rule:axi4 -config [list \
    Master $master Slave $slave Clk_master Auto Clk_slave Auto Clk_xbar Auto \
    intc_ip {New AXI Interconnect} master_apm 0] [get_bd_intf_pins $slave]
}
connect_bd_net [get_bd_pins systolix/irq] [get_bd_pins ps/IRQ_F2P]
set_property -dict {range 4K offset 0x43c00000} [get_bd_addr_segs ps/Data/SEG_systolix_*]
validate_bd_design
save_bd_design

add_files -norecurse [make_wrapper -files [get_files system.bd] -top]
set_property top system_wrapper [current_fileset]
launch_runs impl_1 -to_step write_bitstream -jobs 4
wait_on_run impl_1
if {[get_property PROGRESS [get_runs impl_1]] ne "100%"} { error "The implementation failed." }
if {[get_property STATS.WNS [get_runs impl_1]] < 0} { error "Timing is not met; lower clock_mhz." }

file copy -force vivado/systolix.runs/impl_1/system_wrapper.bit systolix.bit
file copy -force [lindex [glob vivado/systolix.*/sources_1/bd/system/hw_handoff/system.hwh] 0] \
  systolix.hwh
