schema: 1
name: chip
ops: [Conv, vendor.Mix]
rules:
  conv.dilation: {ops: Conv, check: dilation == 1, says: It cannot be dilated}
