warpix_test(warp warpix cpu cuda)
warpix_test(warp_calls warpix cpu cuda)
